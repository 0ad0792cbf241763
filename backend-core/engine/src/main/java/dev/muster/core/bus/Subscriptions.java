package dev.muster.core.bus;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.text.Json;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A node's subscriptions: one at the broker for each channel, however many of its loops listen. Thread-safe. */
final class Subscriptions {
    /** One loop's interest in a channel. Both methods are called on any thread. */
    interface Listener {
        void offer(Object message);

        void gap();
    }

    private static final class Subscription {
        final @Nullable Level gauge;
        final List<Map.Entry<TypedBus, Listener>> listeners = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> made = Futures.done();

        Subscription(@Nullable Level gauge) {
            this.gauge = gauge;
        }
    }

    private final Bus bus;
    private final Telemetry telemetry;
    private final Map<String, Subscription> byChannel = new ConcurrentHashMap<>();

    Subscriptions(Bus bus, Telemetry telemetry) {
        this.bus = bus;
        this.telemetry = telemetry;
        bus.onGap(
                channel -> listenersOf(channel).forEach(each -> each.getValue().gap()));
    }

    /** As {@link Bus#subscribe}. {@code gauge} counts the channel for as long as any loop listens. */
    synchronized CompletableFuture<Void> add(TypedBus owner, Topic<?> topic, @Nullable Level gauge, Listener listener) {
        Subscription subscription = byChannel.computeIfAbsent(topic.channel(), first -> new Subscription(gauge));
        boolean isNew = subscription.listeners.isEmpty();
        subscription.listeners.removeIf(each -> each.getKey().equals(owner));
        subscription.listeners.add(Map.entry(owner, listener));
        if (isNew && gauge != null) {
            telemetry.move(gauge, 1);
        }
        if (isNew || subscription.made.isCompletedExceptionally()) {
            subscription.made = bus.subscribe(topic.channel(), text -> receive(topic, text));
        }
        return subscription.made;
    }

    synchronized void remove(TypedBus owner, Topic<?> topic) {
        Subscription subscription = byChannel.get(topic.channel());
        if (subscription != null
                && subscription.listeners.removeIf(each -> each.getKey().equals(owner))
                && subscription.listeners.isEmpty()) {
            byChannel.remove(topic.channel());
            if (subscription.gauge != null) {
                telemetry.move(subscription.gauge, -1);
            }
            telemetry.failures(BackgroundWork.SUBSCRIPTION).watch(bus.unsubscribe(topic.channel()));
        }
    }

    /** Oldest first. */
    List<Map.Entry<TypedBus, Listener>> listenersOf(String channel) {
        Subscription subscription = byChannel.get(channel);
        return subscription == null ? List.of() : subscription.listeners;
    }

    private void receive(Topic<?> topic, String text) {
        Object message;
        try {
            message = Json.read(text, topic.type());
        } catch (Refusal unreadable) {
            telemetry.count(Count.BUS_MESSAGES_REFUSED);
            return;
        }
        listenersOf(topic.channel()).forEach(each -> each.getValue().offer(message));
    }
}
