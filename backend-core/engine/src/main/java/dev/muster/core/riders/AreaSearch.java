package dev.muster.core.riders;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.zones.Zone;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/** Finds every online rider in an area, busy or not. It writes nothing, and runs on any thread. */
public record AreaSearch(RiderLanes lanes, Instant now) {
    private static final int CELLS_AT_ONCE = 256;
    private static final Position ANYWHERE = new Position(0, 0);
    private static final double ANY_DISTANCE = 1e8;

    /** By id. A zone that is too large to cover with cells is searched in those that have riders. */
    public CompletableFuture<List<Ping>> in(Zone zone, Tags tags) {
        return zone.cover(IndexedPosition.RESOLUTIONS)
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> occupied()
                        .thenApply(cells ->
                                cells.keySet().stream().filter(zone::mayTouch).toList()))
                .thenCompose(cells -> read(cells, new RiderLane.Filter(tags, zone.bounds(), true)))
                .thenApply(pings -> pings.stream()
                        .filter(ping ->
                                zone.contains(requireNonNull(ping.location()).position()))
                        .toList());
    }

    /** The riders in and around some zones. Empty if there may be more than {@code most}, and then none is read. */
    public CompletableFuture<Optional<List<Ping>>> around(List<Zone> zones, int most) {
        return occupied().thenCompose(occupied -> {
            List<Long> cells = occupied.keySet().stream()
                    .filter(cell -> Zone.anyMayTouch(zones, cell))
                    .toList();
            return cells.stream().mapToLong(occupied::get).sum() > most
                    ? completedFuture(Optional.empty())
                    : read(cells, new RiderLane.Filter(Tags.NONE, null, true)).thenApply(Optional::of);
        });
    }

    /** A lane that is being restored has too few cells, so it fails this. */
    private CompletableFuture<Map<Long, Long>> occupied() {
        return Futures.each(
                        lanes.all(),
                        lane -> lane.summary(now, 0)
                                .thenCompose(summary ->
                                        summary.whole() ? lane.counts() : failedFuture(RiderLanes.beingRestored())))
                .thenApply(each -> each.stream()
                        .flatMap(counts -> counts.entrySet().stream())
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum, TreeMap::new)));
    }

    /** A rider who moves between two steps may be read twice, and their later ping then counts. */
    private CompletableFuture<List<Ping>> read(List<Long> cells, RiderLane.Filter filter) {
        Map<UserId, Ping> found = new ConcurrentSkipListMap<>();
        return Futures.inBatches(
                        Futures.batches(cells, CELLS_AT_ONCE),
                        1,
                        some -> Futures.every(lanes.all().stream()
                                .map(lane -> lane.search(new RiderLane.Search(
                                                some, ANYWHERE, ANY_DISTANCE, Integer.MAX_VALUE, now, filter))
                                        .thenAccept(pings -> pings.orElseThrow(RiderLanes::beingRestored)
                                                .forEach(ping -> found.put(ping.rider(), ping))))
                                .toList()))
                .thenApply(all -> List.copyOf(found.values()));
    }
}
