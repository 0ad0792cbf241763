package dev.muster.core.events;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.model.NodeId;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A debt that this node holds for as long as it is in danger of taking something with it. */
@LoopConfined
final class HeldDebt {
    private final DebtStore store;
    private final DebtWriter writer;
    private final RetryQueue writes;
    private @Nullable Debt held;
    private CompletableFuture<Void> written = Futures.done();
    private CompletableFuture<Void> released = Futures.done();

    HeldDebt(DebtStore store, Debt.Kind kind, NodeId self, Loop loop, Telemetry telemetry) {
        this.store = store;
        writer = new DebtWriter(store, kind, self);
        writes = new RetryQueue(loop, telemetry);
    }

    boolean isHeld() {
        return held != null;
    }

    /** Completes when the live store has it. */
    CompletableFuture<Void> hold() {
        if (held == null || written.isCompletedExceptionally()) {
            Debt debt = writer.newHeld();
            held = debt;
            written = writes.run(() -> store.add(debt));
        }
        return written;
    }

    /** Puts a new one in its place, after the live store may have lost it, or another node may have begun to pay it. */
    void replace() {
        Debt old = held;
        if (old != null) {
            CompletableFuture<Void> oldWritten = written;
            held = null;
            Futures.onSuccess(hold().runAfterBoth(oldWritten, () -> {}), both -> writes.add(() -> store.remove(old)));
        }
    }

    /**
     * Lets go of it once some work is over. Whatever calls {@link #hold} meanwhile gets a new one. It does nothing while an
     * earlier one is still being let go.
     *
     * @param work says whether the debt must be paid all the same
     */
    void releaseAfter(Supplier<CompletableFuture<Boolean>> work, FailureCounter failures) {
        Debt debt = held;
        if (debt != null && written.isDone() && released.isDone()) {
            held = null;
            released = failures.tolerate(work.get()
                    .thenCompose(due -> due ? writes.run(writer::owe) : Futures.done())
                    .thenCompose(owed -> writes.run(() -> store.remove(debt))));
        }
    }
}
