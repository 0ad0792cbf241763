package dev.muster.core.store.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.RosterId;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Page;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** One kind of entry, in a sorted list for each roster. */
final class MemoryRoster<T> implements RosterStore.Entries<T> {
    private final Function<T, String> keyOf;
    private final Map<RosterId, NavigableMap<String, T>> byRoster = new HashMap<>();

    /** A key doubles as a cursor. It must start with a letter, so that it sorts after the cursor of the first page. */
    MemoryRoster(Function<T, String> keyOf) {
        this.keyOf = keyOf;
    }

    @Override
    public synchronized CompletableFuture<Void> add(RosterId roster, List<T> entries) {
        entries.forEach(
                entry -> byRoster.computeIfAbsent(roster, id -> new TreeMap<>()).put(keyOf.apply(entry), entry));
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Void> remove(RosterId roster, List<T> entries) {
        byRoster.computeIfPresent(roster, (id, listed) -> {
            entries.stream().map(keyOf).forEach(listed::remove);
            return listed.isEmpty() ? null : listed;
        });
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Boolean> contains(RosterId roster, T entry) {
        return completedFuture(entry.equals(listed(roster).get(keyOf.apply(entry))));
    }

    @Override
    public synchronized CompletableFuture<Page<T>> page(RosterId roster, String cursor, int size) {
        NavigableMap<String, T> items = listed(roster);
        List<String> keys =
                items.tailMap(cursor, false).keySet().stream().limit(size + 1L).toList();
        List<T> page = keys.stream().limit(size).map(items::get).toList();
        return completedFuture(new Page<>(page, keys.size() > size ? keys.get(size - 1) : null));
    }

    synchronized void clear() {
        byRoster.clear();
    }

    private NavigableMap<String, T> listed(RosterId roster) {
        return byRoster.getOrDefault(roster, Collections.emptyNavigableMap());
    }
}
