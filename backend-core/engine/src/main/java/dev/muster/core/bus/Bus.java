package dev.muster.core.bus;

import dev.muster.core.model.Unavailable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One process's connection to the message broker. Delivery is at most once. Messages that one bus publishes on one
 * channel arrive in order, at the publisher too if it subscribes. Listeners are called on any thread and must not
 * block. Every future fails with {@link Unavailable} when the broker cannot be reached.
 */
public interface Bus extends AutoCloseable {
    CompletableFuture<Void> publish(String channel, String message);

    /** Publishes by every way that this bus has, so the message may arrive twice. It is for one that cannot wait for a re-read. */
    default CompletableFuture<Void> publishRedundantly(String channel, String message) {
        return publish(channel, message);
    }

    /**
     * Sets the channel's one listener. The result completes when the broker has the subscription, so that a read made
     * afterwards misses nothing. If it fails, the bus keeps trying until {@link #unsubscribe}, and reports a gap when
     * it succeeds. Calls for one channel take effect in the order made.
     */
    CompletableFuture<Void> subscribe(String channel, Consumer<String> listener);

    CompletableFuture<Void> unsubscribe(String channel);

    /** Adds a listener that is told each channel whose subscription is back after a time in which messages may have been lost. */
    void onGap(Consumer<String> listener);

    @Override
    void close();
}
