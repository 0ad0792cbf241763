package dev.muster.console.data;

import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.jspecify.annotations.Nullable;

/**
 * Polls one query while it is running, and exposes the latest result as a {@link FeedState}. The next poll is scheduled
 * only when the last has finished, and follows a failure too, so the feed recovers from an outage by itself.
 */
public final class Feed<T> {
    private final Loop loop;
    private final Duration interval;
    private final ReadOnlyObjectWrapper<FeedState<T>> state = new ReadOnlyObjectWrapper<>(new FeedState.Loading<>());
    private @Nullable Supplier<CompletableFuture<T>> query;
    private Loop.Timer nextPoll = Loop.Timer.NONE;
    private boolean running;

    /** The number of the latest poll. A late result from an earlier poll is ignored. */
    private long latestPoll;

    public Feed(Loop loop) {
        this(loop, ofSeconds(1));
    }

    public Feed(Loop loop, Duration interval) {
        this.loop = loop;
        this.interval = interval;
    }

    /** Removes the query and discards its result. */
    public void clear() {
        query = null;
        state.set(new FeedState.Loading<>());
        poll();
    }

    /** Replaces the query, and discards the previous one's result. */
    public void setQuery(Supplier<CompletableFuture<T>> next) {
        query = next;
        state.set(new FeedState.Loading<>());
        poll();
    }

    public void setRunning(boolean wanted) {
        running = wanted;
        poll();
    }

    /** Polls now, without waiting for the interval. Completes once the state shows the result or the failure. */
    CompletableFuture<Void> pollNow() {
        CompletableFuture<Void> shown = new CompletableFuture<>();
        poll(() -> shown.complete(null));
        return shown;
    }

    public ReadOnlyObjectProperty<FeedState<T>> state() {
        return state.getReadOnlyProperty();
    }

    public Optional<T> value() {
        return state.get().value();
    }

    private void poll() {
        poll(() -> {});
    }

    private void poll(Runnable then) {
        nextPoll.cancel();
        long number = ++latestPoll;
        if (!running || query == null) {
            then.run();
            return;
        }
        loop.when(
                Futures.attempt(query),
                value -> onResult(
                        number, new FeedState.Fresh<>(value, loop.clock().now()), then),
                failure -> onResult(
                        number, state.get().afterFailure(failure, loop.clock().now()), then));
    }

    private void onResult(long number, FeedState<T> next, Runnable then) {
        if (number == latestPoll) {
            nextPoll = loop.schedule(interval, this::poll);
            state.set(next);
        }
        then.run();
    }
}
