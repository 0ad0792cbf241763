package dev.muster.core.riders;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.erasure.Fences;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.DropReason;
import dev.muster.core.model.Unavailable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Saves the reports that reach one lane after a later ping. They go straight to the durable store's pings, from which active time
 * is worked out, so they earn what they would have in order. The lane's stream never has them, and keeps its order.
 *
 * <p>Whether a report earns depends on the ping before it, which may be an explicit {@code offline}. That cannot change any more,
 * since an explicit ping is refused once a later one exists.
 */
@LoopConfined
final class LateFixes {
    private static final int BATCH = 100;

    private final RiderLane lane;
    private final PingQueue queue;
    private final RiderStore store;
    private final Fences fences;
    private final Loop loop;
    private final int laneHolds;
    private final SingleFlight<Void> saveWaiting;

    LateFixes(RiderLane lane, PingQueue queue, RiderStore store, Fences fences, Loop loop, int laneHolds) {
        this.lane = lane;
        this.queue = queue;
        this.store = store;
        this.fences = fences;
        this.loop = loop;
        this.laneHolds = laneHolds;
        saveWaiting = new SingleFlight<>(loop, this::saveAll);
    }

    /**
     * Gives the reason if it earns nothing. While the durable store is away it waits in the lane, since a refusal would hold up the
     * phone's newer reports.
     */
    CompletableFuture<Optional<DropReason>> add(Ping late) {
        return loop.on(queue.flush()
                .thenCompose(saved -> save(late))
                .exceptionallyCompose(failure -> Futures.cause(failure) instanceof Unavailable
                        ? lane.addLate(late, laneHolds).thenApply(added -> {
                            if (!added) {
                                throw PingQueue.full();
                            }
                            return Optional.empty();
                        })
                        : failedFuture(failure)));
    }

    /** Completes when the lane's pings, and the late ones that were waiting in it, are all in the durable store. */
    CompletableFuture<Void> flush() {
        return saveWaiting.run();
    }

    private CompletableFuture<Void> saveAll() {
        return loop.on(lane.late(BATCH))
                .thenCompose(batch -> queue.flush()
                        .thenCompose(saved -> batch.isEmpty()
                                ? Futures.done()
                                : loop.on(Futures.each(batch, this::save).thenCompose(all -> lane.removeLate(batch)))
                                        .thenCompose(removed -> batch.size() < BATCH ? Futures.done() : saveAll())));
    }

    private CompletableFuture<Optional<DropReason>> save(Ping late) {
        return store.periodAt(late.rider(), late.at()).thenCompose(before -> {
            if (fences.isErasedSince(late.rider(), late.at())) {
                return completedFuture(Optional.of(DropReason.ERASED));
            } else if (before.filter(period -> period.at().equals(late.at())).isPresent()) {
                return completedFuture(Optional.of(DropReason.DUPLICATE));
            } else if (before.filter(ActivePeriod::isOffline).isPresent()) {
                return completedFuture(Optional.of(DropReason.HELD_OFFLINE));
            }
            return fences.guard(List.of(late.rider()), () -> store.saveLate(late))
                    .thenApply(saved -> Optional.empty());
        });
    }
}
