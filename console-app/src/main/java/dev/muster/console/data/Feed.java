package dev.muster.console.data;

import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Unavailable;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.jspecify.annotations.Nullable;

/**
 * Polls one query while it is running, and exposes the latest result as a {@link FeedState}. The next poll is scheduled
 * only when the last has finished, and follows a failure too, so the feed recovers from an outage by itself.
 *
 * <p>A value is fresh only if it was read just now. It turns stale when a poll hangs, however long the transport would
 * wait, and when the feed runs again after a pause.
 */
public final class Feed<T> {
    /** Longer than Redis's timeout, so that a view that waited for one silent server arrives as partial. */
    private static final Duration PATIENCE = ofSeconds(3);

    /** An answer that took longer than this may have been made at the start of the wait. */
    private static final Duration TOO_LATE = ofSeconds(10);

    private static final Duration AGE_STEP = ofSeconds(1);

    private final Loop loop;
    private final ReadOnlyObjectWrapper<FeedState<T>> state = new ReadOnlyObjectWrapper<>(new FeedState.Loading<>());
    private @Nullable Supplier<CompletableFuture<T>> query;
    private Duration interval;
    private boolean running;

    /** Starts the next poll or, while one is under way, reports that it is overdue. */
    private Loop.Timer timer = Loop.Timer.NONE;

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

    /** Takes effect after the next poll. */
    public void setInterval(Duration next) {
        interval = next;
    }

    public void setRunning(boolean wanted) {
        if (wanted == running) {
            return;
        }
        running = wanted;
        if (wanted) {
            state.set(state.get().afterPause(PATIENCE, loop.clock().now()));
        }
        poll();
    }

    /** Polls now, without waiting for the interval. Completes once the state shows the result or the failure. */
    public CompletableFuture<Void> pollNow() {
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
        timer.cancel();
        long number = ++latestPoll;
        if (!running || query == null) {
            then.run();
            return;
        }
        Instant asked = loop.clock().now();
        timer = loop.schedule(PATIENCE, this::onOverdue);
        loop.when(
                Futures.attempt(query),
                value -> onResult(number, answered(value, asked), then),
                failure -> onResult(
                        number, state.get().afterFailure(failure, loop.clock().now()), then));
    }

    private FeedState<T> answered(T value, Instant asked) {
        Instant now = loop.clock().now();
        Duration took = Duration.between(asked, now);
        return took.compareTo(TOO_LATE) > 0
                ? new FeedState.Stale<>(value, asked, took, "The answer was slow to come.")
                : new FeedState.Fresh<>(value, now);
    }

    /** The poll stays under way, so that a slow deployment is not asked the same thing over and over. */
    private void onOverdue() {
        timer = loop.schedule(AGE_STEP, this::onOverdue);
        state.set(state.get()
                .afterFailure(new Unavailable("No answer yet."), loop.clock().now()));
    }

    private void onResult(long number, FeedState<T> next, Runnable then) {
        if (number == latestPoll) {
            timer.cancel();
            timer = loop.schedule(interval, this::poll);
            state.set(next);
        }
        then.run();
    }
}
