package dev.muster.core.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.Fences;
import dev.muster.core.events.EventDelivery;
import dev.muster.core.events.EventOutbox;
import dev.muster.core.events.EventReceiver;
import dev.muster.core.events.EventSink;
import dev.muster.core.events.EventType;
import dev.muster.core.events.TransitionHandover;
import dev.muster.core.events.Transitions;
import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.shard.Shard;
import dev.muster.core.store.LiveStore;
import dev.muster.core.telemetry.Telemetry;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins a node's features to its receivers of events. With no receiver, it marks no account and sends nothing. */
final class NodeEvents {
    final EventSink sink;
    final Transitions transitions;

    /** Null unless a receiver takes zone events. */
    final @Nullable EventDelivery crossings;

    private final @Nullable EventOutbox outbox;
    private final boolean marks;

    /** {@code sweep} is first called after {@link #start}. */
    NodeEvents(
            List<EventReceiver> receivers,
            LiveStore live,
            Supplier<CompletableFuture<Void>> sweep,
            Fences fences,
            Membership membership,
            Loop loop,
            Telemetry telemetry,
            Settings settings) {
        outbox = receivers.isEmpty()
                ? null
                : new EventOutbox(
                        new EventOutbox.Ports(receivers, live.leases()::markSent, live.debts(), sweep),
                        fences,
                        membership,
                        loop,
                        telemetry,
                        settings.events.settings());
        marks = sends(EventType.PRESENCE, receivers, settings);
        crossings = sends(EventType.ZONE, receivers, settings) ? outbox : null;
        sink = outbox == null ? EventSink.NONE : outbox;
        transitions = marks
                ? requireNonNull(outbox)
                : new TransitionHandover(
                        () -> completedFuture(membership.memberList()),
                        live.leases()::markSent,
                        live.debts(),
                        membership.self());
    }

    static Set<Capability> capabilities(List<EventReceiver> receivers, Settings settings) {
        return Capability.ofNode(
                sends(EventType.PRESENCE, receivers, settings), sends(EventType.ZONE, receivers, settings));
    }

    private static boolean sends(EventType type, List<EventReceiver> receivers, Settings settings) {
        return !receivers.isEmpty() && settings.events.settings().types().contains(type);
    }

    LeaseStore leasesIn(LiveStore live) {
        return marks ? live.markingLeases() : live.leases();
    }

    void start() {
        if (outbox != null) {
            outbox.start();
        }
    }

    void lostWrites(Shard shard) {
        if (outbox != null) {
            outbox.lostWrites(shard);
        }
    }

    void suspectedDead() {
        if (outbox != null) {
            outbox.suspectedDead();
        }
    }

    CompletableFuture<Void> stop() {
        return outbox == null ? Futures.done() : outbox.stop();
    }
}
