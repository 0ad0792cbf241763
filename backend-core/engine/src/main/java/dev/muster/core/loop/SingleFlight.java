package dev.muster.core.loop;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job on request, never two at a time. Requests that arrive during a run share one further run, so each caller's
 * result comes from a run that began after it asked. Results complete on the loop.
 */
@LoopConfined
public final class SingleFlight<T> {
    private final Loop loop;
    private final Supplier<CompletableFuture<T>> job;
    private final Consumer<Throwable> onFailure;
    private boolean running;
    private @Nullable CompletableFuture<T> next;

    /** For a job that cannot fail, or whose callers all wait for its result. */
    public SingleFlight(Loop loop, Supplier<CompletableFuture<T>> job) {
        this(loop, job, Futures::logUnexpected);
    }

    /** {@code onFailure} is given the failure of a run that was only {@link #request requested}. */
    public SingleFlight(Loop loop, Supplier<CompletableFuture<T>> job, Consumer<Throwable> onFailure) {
        this.onFailure = onFailure;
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

    /** As {@link #run}, for a caller that does not wait. */
    public void request() {
        Futures.when(run(), done -> {}, onFailure);
    }

    /** For periodic work, where a run that is under way is as good as a new one. */
    public void requestIfIdle() {
        if (!running) {
            request();
        }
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
