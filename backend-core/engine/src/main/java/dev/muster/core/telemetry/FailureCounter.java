package dev.muster.core.telemetry;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where a failure goes that is dropped on purpose. It is counted, and logged at the debug level. Thread-safe. */
public final class FailureCounter implements Consumer<Throwable> {
    private static final Logger LOG = LoggerFactory.getLogger(FailureCounter.class);

    private final BackgroundWork work;
    private final LongAdder count = new LongAdder();
    private volatile LongSupplier elsewhere = () -> 0;

    public FailureCounter(BackgroundWork work) {
        this.work = work;
    }

    @Override
    public void accept(Throwable failure) {
        count.increment();
        LOG.debug("Background work failed ({}): {}", work.word(), failure.getMessage());
    }

    /** Counts the failure of work that nobody waits for. */
    @SuppressWarnings("FutureReturnValueIgnored") // The result cannot fail.
    public void watch(CompletableFuture<?> future) {
        tolerate(future.thenRun(() -> {}));
    }

    /** Returns a future that completes when this one does, and counts a failure instead of passing it on. */
    public CompletableFuture<Void> tolerate(CompletableFuture<Void> future) {
        return future.exceptionally(failure -> {
            accept(failure);
            return null;
        });
    }

    /** As {@link #tolerate}, with a value to use in place of the one that failed. */
    public <T> CompletableFuture<T> orElse(CompletableFuture<T> future, T fallback) {
        return future.exceptionally(failure -> {
            accept(failure);
            return fallback;
        });
    }

    /** As {@link #orElse}, for a read whose caller can do without it. */
    public <T> CompletableFuture<Optional<T>> orEmpty(CompletableFuture<T> future) {
        return orElse(future.thenApply(Optional::of), Optional.empty());
    }

    /** Adds to the total what a part that is older than the node, such as its store, counts by itself. */
    public void include(LongSupplier other) {
        elsewhere = other;
    }

    public long total() {
        return count.sum() + elsewhere.getAsLong();
    }
}
