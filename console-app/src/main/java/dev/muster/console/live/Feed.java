package dev.muster.console.live;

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
    private final Duration every;
    private final ReadOnlyObjectWrapper<Reading<T>> reading = new ReadOnlyObjectWrapper<>(new Reading.Awaited<>());
    private @Nullable Supplier<CompletableFuture<T>> question;
    private Loop.Timer next = Loop.Timer.NONE;
    private boolean running;

    /** Counts the times asked, so that a late answer to an earlier question is passed over. */
    private long asked;

    public Feed(Loop loop) {
        this(loop, ofSeconds(1));
    }

    public Feed(Loop loop, Duration every) {
        this.loop = loop;
        this.every = every;
    }

    /** Forgets the question and its answer. */
    public void clear() {
        question = null;
        reading.set(new Reading.Awaited<>());
        ask();
    }

    /** Changes the question, and forgets the answer to the last. */
    public void follow(Supplier<CompletableFuture<T>> latest) {
        question = latest;
        reading.set(new Reading.Awaited<>());
        ask();
    }

    public void setRunning(boolean wanted) {
        running = wanted;
        ask();
    }

    /** Asks out of turn. Completes when the reading shows how that went, well or badly. */
    public CompletableFuture<Void> askNow() {
        CompletableFuture<Void> shown = new CompletableFuture<>();
        ask(() -> shown.complete(null));
        return shown;
    }

    public ReadOnlyObjectProperty<Reading<T>> reading() {
        return reading.getReadOnlyProperty();
    }

    public Optional<T> value() {
        return reading.get().value();
    }

    private void ask() {
        ask(() -> {});
    }

    private void ask(Runnable then) {
        next.cancel();
        long number = ++asked;
        if (!running || question == null) {
            then.run();
            return;
        }
        loop.when(
                Futures.attempt(question),
                value ->
                        answered(number, new Reading.Fresh<>(value, loop.clock().now()), then),
                failure -> answered(
                        number, reading.get().after(failure, loop.clock().now()), then));
    }

    private void answered(long number, Reading<T> latest, Runnable then) {
        if (number == asked) {
            next = loop.schedule(every, this::ask);
            reading.set(latest);
        }
        then.run();
    }
}
