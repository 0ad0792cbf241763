package dev.muster.core.store.memory;

import static java.util.Objects.requireNonNull;

import dev.muster.core.geo.Distance;
import dev.muster.core.geo.Hexes;
import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderLane;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One {@link MemoryLane}'s online riders: by when they lapse, by cell, and by their tags. The lane guards it. */
final class MemoryRiderIndex {
    private final NavigableSet<Ping> byLapse =
            new TreeSet<>(Comparator.comparing(Ping::onlineUntil).thenComparing(Ping::rider));

    /** Busy riders are under the negative of their cell, so that dispatch never passes over them. */
    private final Long2ObjectMap<Set<Ping>> byCell = new Long2ObjectOpenHashMap<>();

    private final MemoryTags tags;

    MemoryRiderIndex(MemoryTags tags) {
        this.tags = tags;
    }

    void add(Ping ping) {
        byLapse.add(ping);
        if (hasAsFree(ping)) {
            tags.group(ping.rider());
        }
        for (long cell : cellsOf(ping)) {
            byCell.computeIfAbsent(cell, empty -> Collections.newSetFromMap(new IdentityHashMap<>(2)))
                    .add(ping);
        }
    }

    void remove(Ping ping) {
        if (byLapse.remove(ping)) {
            tags.ungroup(ping.rider());
            for (long cell : cellsOf(ping)) {
                byCell.computeIfPresent(
                        cell, (same, riders) -> riders.remove(ping) && riders.isEmpty() ? null : riders);
            }
        }
    }

    void clear() {
        byLapse.clear();
        byCell.clear();
    }

    boolean hasAsFree(Ping ping) {
        return ping.status() == RiderStatus.ONLINE && ping.location() != null && byLapse.contains(ping);
    }

    Stream<Ping> lapsed(Instant now) {
        return byLapse.stream().takeWhile(ping -> !ping.isOnlineAt(now));
    }

    long countOnline(Instant now) {
        return byLapse.size() - lapsed(now).count();
    }

    /** From those who will lapse last. */
    Stream<Ping> online(Instant now) {
        return byLapse.descendingSet().stream().takeWhile(ping -> ping.isOnlineAt(now));
    }

    List<Ping> search(RiderLane.Search search) {
        List<Ping> found = new ArrayList<>();
        for (long cell : search.cells()) {
            addMatches(cell, search, found);
            if (search.filter().busyToo()) {
                addMatches(-cell, search, found);
            }
        }
        return found;
    }

    boolean matches(Ping ping, RiderLane.Search search) {
        RiderLane.Filter filter = search.filter();
        Position position = requireNonNull(ping.location()).position();
        return (filter.tags().isEmpty() || tags.of(ping.rider()).hasAll(filter.tags()))
                && (filter.within() == null || filter.within().contains(position))
                && Distance.meters(search.from(), position) <= search.meters()
                && ping.isOnlineAt(search.now());
    }

    Map<Long, Long> counts() {
        return byCell.long2ObjectEntrySet().stream()
                .filter(cell -> Hexes.resolution(Math.abs(cell.getLongKey())) == RiderLane.COUNTED_AT)
                .collect(Collectors.toMap(
                        cell -> Math.abs(cell.getLongKey()),
                        cell -> (long) cell.getValue().size(),
                        Long::sum));
    }

    private void addMatches(long key, RiderLane.Search search, List<Ping> found) {
        for (Ping ping : byCell.getOrDefault(key, Set.of())) {
            if (matches(ping, search)) {
                found.add(ping);
            }
        }
    }

    private static List<Long> cellsOf(Ping ping) {
        return ping.location() == null
                ? List.of()
                : ping.location().cells().stream()
                        .map(cell -> ping.busy() ? -cell : cell)
                        .toList();
    }
}
