package dev.muster.core.fleet;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.model.NodeId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * After this node has been silent or unlisted, finds out whether another may have begun to reap it. Usually none has:
 * the registry was away for all of them.
 */
@LoopConfined
final class SilenceCheck {
    private static final Duration FOR_EVERY_SHARD_TO_ANSWER = Duration.ofSeconds(1);

    private final Registry registry;
    private final StoreMonitor store;
    private final Clock storeClock;
    private final Loop loop;
    private final RetryQueue retries;
    private final FailureCounter failures;
    private final Runnable onSuspected;
    private long checkedNanos;

    SilenceCheck(
            Registry registry,
            StoreMonitor store,
            Clock storeClock,
            Loop loop,
            Telemetry telemetry,
            Runnable onSuspected) {
        this.registry = registry;
        this.store = store;
        this.storeClock = storeClock;
        this.loop = loop;
        this.onSuspected = onSuspected;
        failures = telemetry.failures(BackgroundWork.RECOVERY);
        retries = new RetryQueue(loop, telemetry);
        checkedNanos = storeClock.nanos();
    }

    /** {@code self} is this node as it was listed {@code before} the beat that got this answer. */
    void afterBeat(Member self, MemberList before, Registry.Beat answer) {
        checkedNanos = storeClock.nanos();
        if (answer.wasListed() && !self.isSuspectAt(answer.memberList().at())) {
            return;
        } else if (!allLeaveTraces(before) || !allLeaveTraces(answer.memberList())) {
            onSuspected.run();
            return;
        }
        retries.add(() -> store.registry()
                .check()
                .thenCompose(checked -> loop.on(ReaperTrace.exists(registry, self.id())))
                .thenAccept(traced -> {
                    if (traced || mayHaveLeftNoTrace(self, answer.wasListed())) {
                        suspected(self.id());
                    } else {
                        // A reaper that read the list just before this beat has yet to leave its trace.
                        loop.schedule(self.suspectAfter(), () -> retries.add(() -> lookAgain(self.id())));
                    }
                }));
    }

    /**
     * A node that is back from being cut off cannot ask a registry that is away, so it assumes the worst, once. It waits a moment
     * first, since the shards that come back together do not answer together.
     */
    void afterFailedBeat() {
        Duration unchecked = Duration.ofNanos(storeClock.nanos() - checkedNanos);
        if (store.registry().problem().isPresent()
                && store.wasCutOffWithin(unchecked)
                && !store.wasCutOffWithin(FOR_EVERY_SHARD_TO_ANSWER)) {
            checkedNanos = storeClock.nanos();
            onSuspected.run();
        }
    }

    private CompletableFuture<Void> lookAgain(NodeId self) {
        return loop.on(ReaperTrace.exists(registry, self)).thenAccept(traced -> {
            if (traced) {
                suspected(self);
            }
        });
    }

    /** The removal is tried only once, since a late one could remove the trace of a later reaper. */
    private void suspected(NodeId self) {
        onSuspected.run();
        failures.watch(ReaperTrace.remove(registry, self));
    }

    /**
     * If the registry has lost writes, the trace may be among them. The node then believes its own record: one that
     * stayed in touch with the other shards was not silent by its own fault.
     */
    private boolean mayHaveLeftNoTrace(Member self, boolean wasListed) {
        Duration silence = Duration.between(self.lastBeat(), storeClock.now());
        return store.registry().hasLostWritesWithin(silence) ? store.wasCutOffWithin(silence) : !wasListed;
    }

    private static boolean allLeaveTraces(MemberList memberList) {
        return memberList.allListedHave(Capability.REAPER_TRACE);
    }
}
