package dev.muster.core.people;

import static java.util.stream.Collectors.joining;

import dev.muster.core.model.UserId;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A set of ids as the sorted lines of one string, since no id holds a line break. A node keeps the friends of everyone
 * who watches, and this takes an eighth of the memory of a hash set.
 */
final class PackedIds extends AbstractSet<UserId> {
    private final String lines;
    private final int size;

    PackedIds(Set<UserId> ids) {
        lines = ids.stream().sorted().map(id -> id.value() + "\n").collect(joining());
        size = ids.size();
    }

    /** A binary search over the characters, each of which leads back to the start of its line. */
    @Override
    public boolean contains(@Nullable Object other) {
        int low = 0;
        int high = lines.length();
        while (low < high && other instanceof UserId id) {
            int start = lines.lastIndexOf('\n', (low + high) / 2 - 1) + 1;
            int end = lines.indexOf('\n', start);
            int order = id.value().compareTo(lines.substring(start, end));
            if (order == 0) {
                return true;
            } else if (order < 0) {
                high = start;
            } else {
                low = end + 1;
            }
        }
        return false;
    }

    @Override
    public Iterator<UserId> iterator() {
        return lines.lines().map(UserId::new).iterator();
    }

    @Override
    public int size() {
        return size;
    }
}
