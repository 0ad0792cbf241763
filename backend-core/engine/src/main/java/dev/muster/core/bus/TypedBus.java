package dev.muster.core.bus;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.model.Refusal;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.text.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A {@link Bus} whose messages are records, sent as JSON and delivered on the node's loop. */
public final class TypedBus {
    private static final int MAX_WAITING = 100_000;

    private final Bus bus;
    private final Loop loop;
    private final Telemetry telemetry;
    private final RetryQueue retries;
    private final Map<String, Runnable> gapListeners = new ConcurrentHashMap<>();
    private final AtomicInteger waiting = new AtomicInteger();

    /** The channels that have had a message dropped since the loop last caught up. */
    private final Set<String> overflowed = ConcurrentHashMap.newKeySet();

    public TypedBus(Bus bus, Loop loop, Telemetry telemetry) {
        this.bus = bus;
        this.loop = loop;
        this.telemetry = telemetry;
        retries = RetryQueue.ofAnnouncements(loop, telemetry);
        bus.onGap(channel -> loop.execute(() -> reportGap(channel)));
    }

    /** Tries once. It may be called from any thread. */
    public <T> CompletableFuture<Void> publish(Topic<T> topic, T message) {
        String text = Json.write(message);
        return topic.redundant() ? bus.publishRedundantly(topic.channel(), text) : bus.publish(topic.channel(), text);
    }

    /** Keeps trying until the broker has it, so the message may arrive late or twice. */
    public <T> void send(Topic<T> topic, T message) {
        Futures.when(
                telemetry.during(Level.UNANNOUNCED, publish(topic, message)),
                sent -> {},
                failure -> loop.execute(() -> retries.add(() -> publish(topic, message))));
    }

    /** As {@link Bus#subscribe}. {@code onGap} runs on the loop after a time in which messages may have been lost. */
    public <T> CompletableFuture<Void> subscribe(Topic<T> topic, Consumer<T> listener, Runnable onGap) {
        gapListeners.put(topic.channel(), onGap);
        return subscribe(topic, listener);
    }

    /** For messages whose loss mends itself. */
    public <T> CompletableFuture<Void> subscribe(Topic<T> topic, Consumer<T> listener) {
        return bus.subscribe(topic.channel(), text -> receive(topic, text, listener));
    }

    public void unsubscribe(Topic<?> topic) {
        gapListeners.remove(topic.channel());
        telemetry.failures(BackgroundWork.SUBSCRIPTION).watch(bus.unsubscribe(topic.channel()));
    }

    private <T> void receive(Topic<T> topic, String text, Consumer<T> listener) {
        if (waiting.get() >= MAX_WAITING) {
            telemetry.count(Count.BUS_MESSAGES_REFUSED);
            overflowed.add(topic.channel());
            return;
        }
        T message;
        try {
            message = Json.read(text, topic.type());
        } catch (Refusal unreadable) {
            telemetry.count(Count.BUS_MESSAGES_REFUSED);
            return;
        }
        waiting.incrementAndGet();
        loop.execute(() -> {
            if (waiting.decrementAndGet() < MAX_WAITING / 2 && !overflowed.isEmpty()) {
                List.copyOf(overflowed).stream().filter(overflowed::remove).forEach(this::reportGap);
            }
            listener.accept(message);
        });
    }

    private void reportGap(String channel) {
        Runnable listener = gapListeners.get(channel);
        if (listener != null) {
            telemetry.count(Count.SUBSCRIPTION_GAPS);
            listener.run();
        }
    }
}
