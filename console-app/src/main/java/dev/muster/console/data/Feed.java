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

/** Asks one question again and again while it is running, one time at a time, and so recovers from an outage unaided. */
public final class Feed<T> {
    private final Loop loop;
    private final Duration interval;
    private final ReadOnlyObjectWrapper<FeedState<T>> state = new ReadOnlyObjectWrapper<>(new FeedState.Loading<>());
    private @Nullable Supplier<CompletableFuture<T>> query;
    private Loop.Timer nextPoll = Loop.Timer.NONE;
    private boolean running;

    /** Counts the times asked, so that a late answer to an earlier question is passed over. */
    private long latestPoll;

    public Feed(Loop loop) {
        this(loop, ofSeconds(1));
    }

    public Feed(Loop loop, Duration interval) {
        this.loop = loop;
        this.interval = interval;
    }

    /** Forgets the question and its answer. */
    public void clear() {
        query = null;
        state.set(new FeedState.Loading<>());
        poll();
    }

    /** Changes the question, and forgets the answer to the last. */
    public void setQuery(Supplier<CompletableFuture<T>> next) {
        query = next;
        state.set(new FeedState.Loading<>());
        poll();
    }

    public void setRunning(boolean wanted) {
        running = wanted;
        poll();
    }

    /** Asks out of turn. Completes when the reading shows how that went, well or badly. */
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
