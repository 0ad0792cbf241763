package dev.muster.core.threads;

import static java.time.Duration.ofSeconds;

import dev.muster.core.bus.Post;
import dev.muster.core.fleet.Membership;
import dev.muster.core.model.Futures;
import dev.muster.core.model.Loop;
import dev.muster.core.model.NodeId;
import dev.muster.core.people.Fences;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Threads on one node. It belongs to the node's loop. */
public final class Messaging {
    private static final Duration LAST_NOTIFICATIONS_WITHIN = ofSeconds(2);

    /** {@code salt} keeps a direct thread's id from telling who is in it. */
    public record Ports(ThreadStore store, Routes routes, Webhook.@Nullable Receiver receiver, String salt) {}

    private final NodeId self;
    private final Loop loop;
    private final @Nullable Webhook webhook;
    private final ChannelTraffic traffic;
    private final Groups groups;
    private final Outbox outbox;
    private final Inboxes inboxes;
    private final Mailboxes mailboxes;

    public Messaging(
            Ports ports,
            Fences fences,
            Membership membership,
            Post post,
            Loop loop,
            Telemetry telemetry,
            ThreadSettings settings) {
        this.loop = loop;
        self = membership.self();
        Charters charters = new Charters(ports.store());
        webhook = ports.receiver() == null
                ? null
                : new Webhook(ports.receiver(), self, loop, telemetry, settings.webhookQueue());
        traffic = new ChannelTraffic(loop.clock());
        Dispatch dispatch =
                new Dispatch(ports.routes(), post, webhook, traffic, loop, telemetry, settings.channelAbove());
        groups = new Groups(charters, dispatch, fences, membership, loop, ports.salt(), settings);
        outbox = new Outbox(charters, dispatch, fences, membership.clock(), loop, telemetry, settings);
        inboxes = new Inboxes(charters);
        mailboxes = new Mailboxes(charters, post, loop, telemetry, settings.channelAbove());
    }

    public CompletableFuture<Void> start() {
        return mailboxes.start(self);
    }

    /** Gives the webhook a moment for what is waiting, which ends with the node. */
    public CompletableFuture<Void> stop() {
        return webhook == null
                ? Futures.done()
                : webhook.emptied().acceptEither(loop.after(LAST_NOTIFICATIONS_WITHIN), either -> {});
    }

    public Groups groups() {
        return groups;
    }

    public Outbox outbox() {
        return outbox;
    }

    public Inboxes inboxes() {
        return inboxes;
    }

    public Mailboxes mailboxes() {
        return mailboxes;
    }

    public ChannelTraffic traffic() {
        return traffic;
    }
}
