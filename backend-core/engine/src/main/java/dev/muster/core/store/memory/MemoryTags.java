package dev.muster.core.store.memory;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.UserId;
import dev.muster.core.riders.Tags;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One {@link MemoryLane}'s tags, with its free riders grouped by the set that they have. The lane guards it. */
final class MemoryTags {
    private final Map<UserId, Tags.OfRider> byRider = new HashMap<>();
    private final Map<Tags, Set<UserId>> groups = new HashMap<>();
    private final Map<String, Set<Tags>> setsByTag = new HashMap<>();

    Tags of(UserId rider) {
        Tags.OfRider stored = byRider.get(rider);
        return stored == null ? Tags.NONE : stored.tags();
    }

    boolean has(UserId rider) {
        return byRider.containsKey(rider);
    }

    void set(Tags.OfRider tags, boolean isFree) {
        Tags.OfRider before = byRider.get(tags.rider());
        if (before == null || before.version() < tags.version()) {
            ungroup(tags.rider());
            byRider.put(tags.rider(), tags);
            if (isFree) {
                group(tags.rider());
            }
        }
    }

    /** It goes through the sets of the wanted tag that is in the fewest. */
    Stream<UserId> freeWith(Tags wanted) {
        return wanted.words().stream()
                .map(tag -> setsByTag.getOrDefault(tag, Set.of()))
                .min(Comparator.comparingInt(Set::size))
                .orElseThrow()
                .stream()
                .filter(set -> set.hasAll(wanted))
                .flatMap(set -> requireNonNull(groups.get(set)).stream());
    }

    void group(UserId rider) {
        Tags set = of(rider);
        if (!set.isEmpty()) {
            groups.computeIfAbsent(set, first -> {
                        set.words()
                                .forEach(tag -> setsByTag
                                        .computeIfAbsent(tag, none -> new HashSet<>())
                                        .add(set));
                        return new HashSet<>(2);
                    })
                    .add(rider);
        }
    }

    void ungroup(UserId rider) {
        Tags set = of(rider);
        Set<UserId> group = groups.get(set);
        if (group != null && group.remove(rider) && group.isEmpty()) {
            groups.remove(set);
            set.words()
                    .forEach(tag -> setsByTag.computeIfPresent(
                            tag, (same, sets) -> sets.remove(set) && sets.isEmpty() ? null : sets));
        }
    }

    void erase(UserId rider) {
        ungroup(rider);
        byRider.remove(rider);
    }

    void clear() {
        Stream.of(byRider, groups, setsByTag).forEach(Map::clear);
    }
}
