package dev.muster.core.bus;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.text.Json;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Bus} whose messages are records, sent as JSON and delivered on one loop. The loops of a node each have one, and
 * share their {@link Subscriptions}, so the broker sees one node.
 */
public final class TypedBus {
    private static final int MAX_WAITING = 100_000;

    private final Bus publisher;
    private final Subscriptions subscriptions;
    private final Loop loop;
    private final Telemetry telemetry;
    private final RetryQueue retries;
    private final AtomicInteger waiting = new AtomicInteger();

    /** The listeners that have had a message dropped since the loop last caught up. */
    private final Set<OnLoop<?>> overflowed = ConcurrentHashMap.newKeySet();

    public TypedBus(Bus bus, Loop loop, Telemetry telemetry) {
        this(bus, new Subscriptions(bus, telemetry), loop, telemetry);
    }

    private TypedBus(Bus publisher, Subscriptions subscriptions, Loop loop, Telemetry telemetry) {
        this.publisher = publisher;
        this.subscriptions = subscriptions;
        this.loop = loop;
        this.telemetry = telemetry;
        retries = RetryQueue.ofAnnouncements(loop, telemetry);
    }

    /** The same bus for another loop of this node, which publishes over its own connections. */
    public TypedBus forLoop(Loop other, Bus itsPublisher) {
        return new TypedBus(itsPublisher, subscriptions, other, telemetry);
    }

    /** Tries once. It may be called from any thread. */
    public <T> CompletableFuture<Void> publish(Topic<T> topic, T message) {
        String text = Json.write(message);
        return topic.redundant()
                ? publisher.publishRedundantly(topic.channel(), text)
                : publisher.publish(topic.channel(), text);
    }

    /** Keeps trying until the broker has it, so the message may arrive late or twice. */
    public <T> void send(Topic<T> topic, T message) {
        Futures.when(
                telemetry.during(Level.UNANNOUNCED, publish(topic, message)),
                sent -> {},
                failure -> loop.execute(() -> retries.add(() -> publish(topic, message))));
    }

    /** Gives a message to this node's other loops without the broker, which may be away. */
    public <T> void tellOtherLoops(Topic<T> topic, T message) {
        for (Map.Entry<TypedBus, Subscriptions.Listener> each : subscriptions.listenersOf(topic.channel())) {
            if (!each.getKey().equals(this)) {
                each.getValue().offer(message);
            }
        }
    }

    /** For messages whose loss mends itself. */
    public <T> CompletableFuture<Void> subscribe(Topic<T> topic, Consumer<T> listener) {
        return subscriptions.add(this, topic, null, new OnLoop<>(topic, any -> true, listener, null));
    }

    /** As {@link Bus#subscribe}. {@code onGap} runs on the loop after a time in which messages may have been lost. */
    public <T> CompletableFuture<Void> subscribe(Topic<T> topic, Consumer<T> listener, Runnable onGap) {
        return subscribeWhere(topic, any -> true, listener, onGap);
    }

    /** For an inbox that all the loops share. {@code concerns} is asked on any thread, to spare this one the others' messages. */
    public <T> CompletableFuture<Void> subscribeWhere(
            Topic<T> topic, Predicate<T> concerns, Consumer<T> listener, Runnable onGap) {
        return subscriptions.add(this, topic, null, new OnLoop<>(topic, concerns, listener, onGap));
    }

    /** Counts the channel in a gauge, once for the whole node. */
    public <T> CompletableFuture<Void> subscribeCounted(
            Topic<T> topic, Level gauge, Consumer<T> listener, Runnable onGap) {
        return subscriptions.add(this, topic, gauge, new OnLoop<>(topic, any -> true, listener, onGap));
    }

    public void unsubscribe(Topic<?> topic) {
        subscriptions.remove(this, topic);
    }

    /** True on just one of the loops that listen to a channel, so that a node counts each message once. */
    public boolean isFirstOn(Topic<?> topic) {
        Iterator<Map.Entry<TypedBus, Subscriptions.Listener>> listeners =
                subscriptions.listenersOf(topic.channel()).iterator();
        return !listeners.hasNext() || listeners.next().getKey().equals(this);
    }

    private final class OnLoop<T> implements Subscriptions.Listener {
        private final Topic<T> topic;
        private final Predicate<T> concerns;
        private final Consumer<T> listener;
        private final @Nullable Runnable onGap;

        OnLoop(Topic<T> topic, Predicate<T> concerns, Consumer<T> listener, @Nullable Runnable onGap) {
            this.topic = topic;
            this.concerns = concerns;
            this.listener = listener;
            this.onGap = onGap;
        }

        @Override
        public void offer(Object any) {
            T message = topic.type().cast(any);
            if (!concerns.test(message)) {
                return;
            } else if (waiting.get() >= MAX_WAITING) {
                telemetry.count(Count.BUS_MESSAGES_REFUSED);
                overflowed.add(this);
                return;
            }
            waiting.incrementAndGet();
            loop.execute(() -> {
                if (waiting.decrementAndGet() < MAX_WAITING / 2 && !overflowed.isEmpty()) {
                    List.copyOf(overflowed).stream().filter(overflowed::remove).forEach(OnLoop::gap);
                }
                listener.accept(message);
            });
        }

        @Override
        public void gap() {
            loop.execute(() -> {
                if (onGap != null
                        && subscriptions.listenersOf(topic.channel()).contains(Map.entry(TypedBus.this, this))) {
                    telemetry.count(Count.SUBSCRIPTION_GAPS, isFirstOn(topic) ? 1 : 0);
                    onGap.run();
                }
            });
        }
    }
}
