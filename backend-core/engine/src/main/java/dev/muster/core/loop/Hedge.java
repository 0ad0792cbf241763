package dev.muster.core.loop;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** A hedged request: if the first way fails or is slow, a second is tried beside it. It may be used from any thread. */
public final class Hedge {
    private Hedge() {}

    /** Succeeds as soon as either way does. If both fail, it fails as the first did. It completes on any thread. */
    public static CompletableFuture<Void> of(
            Loop loop, Duration patience, CompletableFuture<Void> first, Supplier<CompletableFuture<Void>> second) {
        CompletableFuture<Void> result = new CompletableFuture<>();
        AtomicBoolean hedged = new AtomicBoolean();
        Runnable hedge = () -> {
            if (!result.isDone() && !hedged.getAndSet(true)) {
                Futures.when(
                        Futures.attempt(second),
                        result::complete,
                        failure -> Futures.when(first, result::complete, result::completeExceptionally));
            }
        };
        Loop.Timer timer = first.isDone() ? Loop.Timer.NONE : loop.schedule(patience, hedge);
        Futures.when(first, result::complete, failure -> hedge.run());
        return result.whenComplete((done, failure) -> timer.cancel());
    }
}
