package dev.muster.core.node;

import dev.muster.core.events.EventReceiver;
import dev.muster.core.model.Refusal;
import dev.muster.core.remote.KafkaReceiver;
import dev.muster.core.threads.Webhook;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whom a node tells about its users. {@code notifications} is {@code threads.webhook}, or null. */
public record Receivers(Webhook.@Nullable Receiver notifications, List<EventReceiver> events) {
    public static final Receivers NONE = new Receivers(null, List.of());

    /** Connects to nothing yet, so a receiver that is down does not keep the node from starting. */
    static Receivers of(Settings settings, Secrets secrets, Closer parts) {
        List<EventReceiver> events = new ArrayList<>();
        Webhook.Receiver webhook = settings.webhook("events.webhook", secrets);
        if (webhook != null) {
            events.add(EventReceiver.webhook("events.webhook", webhook::post));
        }
        settings.events.kafka().ifPresent(topic -> events.add(openKafka(topic, parts)));
        return new Receivers(settings.webhook("threads.webhook", secrets), events);
    }

    private static EventReceiver openKafka(EventOptions.KafkaTopic topic, Closer parts) {
        try {
            return parts.add(new KafkaReceiver(topic.servers(), topic.name(), topic.readProperties()));
        } catch (NoClassDefFoundError e) {
            throw Refusal.badInput("events.kafka needs org.apache.kafka:kafka-clients on the class path.");
        }
    }
}
