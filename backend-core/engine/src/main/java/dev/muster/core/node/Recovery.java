package dev.muster.core.node;

import static java.time.Duration.ofMillis;

import dev.muster.core.gateway.Features;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * What a node does when the live store or the bus may have lost something. To <b>restore</b> is to write back what this
 * node holds. To <b>re-read</b> is to read again what its clients watch. Requests that pile up share one run.
 *
 * <p>This class holds the actions, and {@code fleet.StoreMonitor} the states. {@code docs/architecture.md} has the diagram, under Recovery.
 */
@LoopConfined
final class Recovery {
    /** Longer than one step of a reaper takes. */
    private static final Duration AFTER_A_REAPERS_STEP = ofMillis(250);

    private final Loop loop;
    private final Duration doubtLasts;
    private final SingleFlight<Void> restore;
    private final SingleFlight<Void> reread;
    private Loop.Timer secondPass = Loop.Timer.NONE;

    /** {@code doubtLasts} is how long the other nodes are given to restore theirs. */
    Recovery(Features features, Loop loop, Telemetry telemetry, Duration doubtLasts) {
        this.loop = loop;
        this.doubtLasts = doubtLasts;
        FailureCounter failures = telemetry.failures(BackgroundWork.RECOVERY);
        reread = new SingleFlight<>(
                loop,
                () -> {
                    telemetry.count(Count.REREADS);
                    return CompletableFuture.allOf(
                            features.people().reread(),
                            features.presence().reread(),
                            features.nearby().reread(),
                            features.messaging().mailboxes().reread());
                },
                failures);
        restore = new SingleFlight<>(
                loop,
                () -> {
                    telemetry.count(Count.RESTORES);
                    features.fences().restore();
                    features.nearby().restore();
                    return features.presence().restore().thenRun(reread::request);
                },
                failures);
    }

    /**
     * Restores and re-reads now, and again when the doubt ends. The second pass picks up what the other nodes have
     * restored, and undoes any last step of a reaper that took this node for dead.
     */
    void restore() {
        restore.request();
        secondPass.cancel();
        secondPass = loop.schedule(doubtLasts, restore::request);
    }

    /**
     * For a node that was silent for too long. A reaper may be in the middle of a step, so an extra pass follows soon.
     */
    void restoreAfterSuspicion() {
        restore();
        loop.schedule(AFTER_A_REAPERS_STEP, restore::request);
    }

    void reread() {
        reread.request();
    }
}
