package dev.muster.core.loop;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job on request, never two at a time. Requests that arrive during a run share one further run, so each caller's
 * result comes from a run that began after it asked. It belongs to one loop, on which its results complete.
 */
public final class SingleFlight<T> {
    private final Loop loop;
    private final Supplier<CompletableFuture<T>> job;
    private boolean running;
    private @Nullable CompletableFuture<T> next;

    public SingleFlight(Loop loop, Supplier<CompletableFuture<T>> job) {
        this.loop = loop;
        this.job = job;
    }

    public CompletableFuture<T> run() {
        CompletableFuture<T> result = next == null ? new CompletableFuture<>() : next;
        if (running) {
            next = result;
        } else {
            start(result);
        }
        return result;
    }

    /** As {@link #run}, for a job that deals with its own failures. */
    public void request() {
        Futures.when(run(), done -> {}, handledByTheJob -> {});
    }

    public boolean isRunning() {
        return running;
    }

    private void start(CompletableFuture<T> result) {
        running = true;
        next = null;
        loop.when(
                Futures.attempt(job),
                value -> finish(() -> result.complete(value)),
                failure -> finish(() -> result.completeExceptionally(failure)));
    }

    private void finish(Runnable answer) {
        running = false;
        answer.run();
        if (!running && next != null) {
            start(next);
        }
    }
}
