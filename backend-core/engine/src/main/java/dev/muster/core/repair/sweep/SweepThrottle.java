package dev.muster.core.repair.sweep;

import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Futures;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Whether a sweep may move, and how fast. It may be used from any thread. */
final class SweepThrottle {
    private SweepChange command;
    private @Nullable String heldBecause;
    private CompletableFuture<Void> gate = Futures.done();

    SweepThrottle(SweepReport from) {
        command = new SweepChange(from.phase(), from.plan().intensity());
        adjust();
    }

    synchronized void change(SweepChange change) {
        command = command.then(change);
        adjust();
    }

    /** Holds the sweep for this reason. Null lets it go on. */
    synchronized void hold(@Nullable String why) {
        heldBecause = why;
        adjust();
    }

    /** Completes when the sweep may take a step, or must end. */
    synchronized CompletableFuture<Void> gate() {
        return gate;
    }

    synchronized SweepReport.Phase phase() {
        return requireNonNull(command.phase());
    }

    synchronized SweepPlan.Intensity intensity() {
        return requireNonNull(command.intensity());
    }

    synchronized @Nullable String whyHeld() {
        return phase() == SweepReport.Phase.PAUSED ? "It is paused." : heldBecause;
    }

    boolean isAborted() {
        return phase() == SweepReport.Phase.ABORTED;
    }

    private void adjust() {
        if (isAborted() || whyHeld() == null) {
            gate.complete(null);
        } else if (gate.isDone()) {
            gate = new CompletableFuture<>();
        }
    }
}
