package dev.muster.core.nearby.heat;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Position;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Writes this node's counts to the {@link HeatStore}, in rounds. The more parents its users are spread over, the longer
 * it waits between rounds, so its writes stay under 200 a second. A node with no sharers writes nothing.
 */
@LoopConfined
public final class HeatWriter {
    private static final Duration SHORTEST_WAIT = Duration.ofSeconds(2);
    private static final Duration WAIT_PER_WRITE = Duration.ofMillis(5);
    private static final int MAX_PARENTS = 4_000;
    private static final int WRITTEN_AT_ONCE = 16;

    /** Counts outlive two waits by this much, so that a slow round leaves no hole in the map. */
    private static final Duration SLACK = Duration.ofSeconds(10);

    private record Parent(String geohash, Map<String, Long> counts, long users) {}

    private final HeatStore store;
    private final NodeId self;
    private final Supplier<CompletableFuture<List<Position>>> positions;
    private final Loop loop;
    private final Telemetry telemetry;
    private final FailureCounter failures;
    private Set<String> occupied = Set.of();

    /** {@code positions} gives those of the users whom this node counts, on the loop. */
    public HeatWriter(
            HeatStore store,
            NodeId self,
            Supplier<CompletableFuture<List<Position>>> positions,
            Loop loop,
            Telemetry telemetry) {
        this.store = store;
        this.self = self;
        this.positions = positions;
        this.loop = loop;
        this.telemetry = telemetry;
        failures = telemetry.failures(BackgroundWork.STATISTICS);
    }

    public void start() {
        loop.schedule(SHORTEST_WAIT, this::round);
    }

    private void round() {
        CompletableFuture<Duration> written = positions
                .get()
                .thenCompose(now -> now.isEmpty()
                        ? write(List.of())
                        : loop.on(CompletableFuture.supplyAsync(() -> countByParent(now), loop.background()))
                                .thenCompose(this::write));
        Futures.onSuccess(failures.orElse(written, SHORTEST_WAIT), wait -> loop.schedule(wait, this::round));
    }

    /** Writes the fullest parents, and clears those that have emptied. Returns the wait before the next round. */
    private CompletableFuture<Duration> write(List<Parent> counts) {
        Map<String, Map<String, Long>> writes = new TreeMap<>();
        counts.stream().limit(MAX_PARENTS).forEach(parent -> writes.put(parent.geohash(), parent.counts()));
        telemetry.count(Count.HEAT_SKIPPED, counts.size() - writes.size());
        Set<String> before = occupied;
        occupied = Set.copyOf(writes.keySet());
        before.forEach(parent -> writes.putIfAbsent(parent, Map.of()));
        Duration wait = Collections.max(List.of(SHORTEST_WAIT, WAIT_PER_WRITE.multipliedBy(writes.size())));
        Duration keep = wait.multipliedBy(2).plus(SLACK);
        return loop.on(Futures.inBatches(
                        List.copyOf(writes.entrySet()),
                        WRITTEN_AT_ONCE,
                        parent ->
                                loop.on(failures.tolerate(store.put(parent.getKey(), self, parent.getValue(), keep)))))
                .thenApply(written -> wait);
    }

    /** Fullest first. */
    private static List<Parent> countByParent(List<Position> positions) {
        int split = HeatStore.PARENTS.precision();
        Map<String, Map<String, Long>> counts = new HashMap<>();
        for (Position position : positions) {
            String cell = HeatStore.FINEST.geohash(position);
            counts.computeIfAbsent(cell.substring(0, split), parent -> new HashMap<>())
                    .merge(cell.substring(split), 1L, Long::sum);
        }
        return counts.entrySet().stream()
                .map(parent -> new Parent(
                        parent.getKey(),
                        parent.getValue(),
                        parent.getValue().values().stream()
                                .mapToLong(Long::longValue)
                                .sum()))
                .sorted(Comparator.comparingLong(Parent::users).reversed())
                .toList();
    }
}
