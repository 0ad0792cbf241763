package dev.muster.core.riders;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.Fences;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Unavailable;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Moves one lane's pings to the durable store. An entry stays in the lane until its write has landed, and a write is
 * safe to repeat, so any node may do this at any time and may die halfway.
 */
@LoopConfined
final class PingQueue {
    private static final int BATCH = 500;
    private static final Duration WAITS_FOR_A_SAVE = ofSeconds(1);

    private final RiderLane lane;
    private final RiderStore store;
    private final Fences fences;
    private final Loop loop;
    private final Telemetry telemetry;
    private final SingleFlight<Void> flush;
    private final SingleFlight<Boolean> replicated;
    private boolean lastSaveFailed;

    PingQueue(RiderLane lane, RiderStore store, Fences fences, Loop loop, Telemetry telemetry) {
        this.lane = lane;
        this.store = store;
        this.fences = fences;
        this.loop = loop;
        this.telemetry = telemetry;
        FailureCounter failures = telemetry.failures(BackgroundWork.RIDER_UPKEEP);
        flush = new SingleFlight<>(
                loop, () -> saveAll().whenComplete((saved, failure) -> lastSaveFailed = failure != null));
        replicated = new SingleFlight<>(loop, () -> failures.orElse(lane.replicated(), false));
    }

    static Unavailable full() {
        return new Unavailable("Too many pings are waiting for the durable store (riders.queue).");
    }

    /** Completes when every ping that was queued before this call is in the durable store. */
    CompletableFuture<Void> flush() {
        return flush.run();
    }

    /**
     * Completes when everything queued before this call has a second copy: on a replica, or else in the durable store.
     * If neither takes it soon, it completes anyway and counts that. True if a replica has it.
     */
    CompletableFuture<Boolean> awaitSecondCopy() {
        return replicated
                .run()
                .thenCompose(copied -> copied
                        ? completedFuture(true)
                        : savedSoon().thenApply(saved -> {
                            telemetry.count(Count.PINGS_UNCOPIED, saved ? 0 : 1);
                            return false;
                        }));
    }

    private CompletableFuture<Boolean> savedSoon() {
        CompletableFuture<Boolean> saved = new CompletableFuture<>();
        Loop.Timer patience =
                loop.schedule(lastSaveFailed ? Duration.ZERO : WAITS_FOR_A_SAVE, () -> saved.complete(false));
        Futures.when(flush(), done -> saved.complete(true), failure -> saved.complete(false));
        return saved.whenComplete((either, never) -> patience.cancel());
    }

    private CompletableFuture<Void> saveAll() {
        return loop.on(lane.unsaved(BATCH))
                .thenCompose(entries -> entries.isEmpty()
                        ? Futures.done()
                        : loop.on(save(entries).thenCompose(saved -> lane.markSaved(entries)))
                                .thenCompose(marked -> {
                                    telemetry.count(Count.PINGS_SAVED, entries.size());
                                    return entries.size() < BATCH ? Futures.done() : saveAll();
                                }));
    }

    private CompletableFuture<Void> save(List<RiderLane.Queued> entries) {
        List<Ping> pings = entries.stream()
                .map(RiderLane.Queued::ping)
                .filter(ping -> !fences.isErasedSince(ping.rider(), ping.at()))
                .toList();
        return fences.guard(pings.stream().map(Ping::rider).toList(), () -> store.save(pings));
    }
}
