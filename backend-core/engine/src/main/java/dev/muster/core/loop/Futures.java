package dev.muster.core.loop;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the engine needs of futures that {@link CompletableFuture} lacks. */
public final class Futures {
    private static final Logger LOG = LoggerFactory.getLogger(Futures.class);

    private Futures() {}

    public static CompletableFuture<Void> done() {
        return completedFuture(null);
    }

    /** All the results in order, or a failure if any fails. */
    public static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> futures) {
        return every(futures)
                .thenApply(finished ->
                        futures.stream().map(CompletableFuture::join).toList());
    }

    /** Completes when all have. */
    public static CompletableFuture<Void> every(Collection<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    }

    /** Starts the work for every item at once. */
    public static <A, T> CompletableFuture<List<T>> each(Collection<A> items, Function<A, CompletableFuture<T>> work) {
        return all(items.stream().map(work).toList());
    }

    /** Does the work for a batch of items at a time, and stops at the first batch that fails. */
    public static <A> CompletableFuture<Void> inBatches(
            List<A> items, int size, Function<A, CompletableFuture<Void>> work) {
        CompletableFuture<Void> last = done();
        for (List<A> batch : batches(items, size)) {
            last = last.thenCompose(before -> each(batch, work).thenRun(() -> {}));
        }
        return last;
    }

    public static <A> List<List<A>> batches(List<A> items, int size) {
        return IntStream.iterate(0, start -> start < items.size(), start -> start + size)
                .mapToObj(start -> items.subList(start, Math.min(start + size, items.size())))
                .toList();
    }

    /** Starts some work, and turns what it throws at once into a failed result. */
    public static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            return failedFuture(e);
        }
    }

    /** Ends a chain by handing its outcome to one of two callbacks, on whichever thread completes it. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled here.
    public static <T> void when(CompletableFuture<T> future, Consumer<T> done, Consumer<Throwable> failed) {
        // With whenComplete, each failure would be wrapped, with a new stack trace, for a result that nobody reads.
        future.handle((value, failure) -> {
            try {
                if (failure == null) {
                    done.accept(value);
                } else {
                    failed.accept(cause(failure));
                }
            } catch (RuntimeException | Error e) {
                OutOfMemory.check(e);
                LOG.error("A callback failed", e);
            }
            return null;
        });
    }

    /** Ends a chain that cannot fail. If it fails all the same, that is a bug, and is logged as an error. */
    public static <T> void onSuccess(CompletableFuture<T> future, Consumer<T> done) {
        when(future, done, Futures::logUnexpected);
    }

    /** As {@link #onSuccess}, for work whose result nobody needs. */
    public static void detach(CompletableFuture<?> future) {
        onSuccess(future, result -> {});
    }

    public static void logUnexpected(Throwable failure) {
        LOG.error("Work that should never fail has failed", failure);
    }

    /**
     * The failure itself, without the wrappers that futures put around it. Whatever handles a future's failure begins
     * here, so this also passes it by {@link OutOfMemory}.
     */
    public static Throwable cause(Throwable failure) {
        OutOfMemory.check(failure);
        boolean wrapper = failure instanceof CompletionException || failure instanceof ExecutionException;
        return wrapper && failure.getCause() != null ? cause(failure.getCause()) : failure;
    }

    /** What to tell a person about a failure. */
    public static String message(Throwable failure) {
        Throwable cause = cause(failure);
        return Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    }

    /** Blocks for the result, and throws a {@link Refusal} or {@link Unavailable} as itself. Never on a loop. */
    public static <T> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw cause(e) instanceof RuntimeException unchecked ? unchecked : e;
        }
    }

    /** Blocks for at most this long. Never on a loop. */
    public static boolean isDoneWithin(CompletableFuture<?> future, Duration time) {
        return future.handle((value, failure) -> true)
                .completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
