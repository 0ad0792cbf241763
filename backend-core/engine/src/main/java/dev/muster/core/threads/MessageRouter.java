package dev.muster.core.threads;

import static java.util.Objects.requireNonNull;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.events.AppEvent;
import dev.muster.core.events.EventSink;
import dev.muster.core.events.EventType;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import dev.muster.core.people.BlockStore;
import dev.muster.core.shard.ShardQueues;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Hands committed messages to the nodes that hold their members, to the webhook, and to the receivers of events. */
@LoopConfined
final class MessageRouter {
    private final RouteFinder routes;
    private final BlockStore blocks;
    private final TypedBus bus;
    private final @Nullable Webhook webhook;
    private final EventSink events;
    private final ChannelTraffic traffic;
    private final Loop loop;
    private final Telemetry telemetry;
    private final int channelAbove;
    private final ShardQueues deliveries;
    private final ShardQueues offlineChecks;
    private final RetryQueue blockChecks;

    MessageRouter(
            RouteLookup routes,
            LoopContext context,
            BlockStore blocks,
            TypedBus bus,
            @Nullable Webhook webhook,
            EventSink events,
            ChannelTraffic traffic,
            Loop loop,
            Telemetry telemetry,
            int channelAbove) {
        this.routes = new RouteFinder(routes, context.scheduler(), loop, telemetry);
        this.blocks = blocks;
        this.bus = bus;
        this.webhook = webhook;
        this.events = events;
        this.traffic = traffic;
        this.loop = loop;
        this.telemetry = telemetry;
        this.channelAbove = channelAbove;
        deliveries = ShardQueues.ofAnnouncements(context.shards(), loop, telemetry);
        offlineChecks =
                new ShardQueues(context.shards(), () -> new RetryQueue(loop, telemetry, Level.BACKLOG, 4, 10_000));
        blockChecks = new RetryQueue(loop, telemetry, Level.BACKLOG, 64, 10_000);
    }

    boolean hasChannel(ThreadInfo info) {
        return info.members().size() > channelAbove;
    }

    void deliver(ThreadInfo info, AppendResult appended) {
        List<Message> messages = appended.fresh();
        messages.forEach(message -> events.send(
                EventType.MESSAGE,
                () -> AppEvent.Message.of(
                        message.thread(), message.seq(), requireNonNull(message.from()), message.at())));
        Delivery delivery = new Delivery(info.thread(), info.version(), appended.previousAt(), messages, List.of());
        if (messages.isEmpty()) {
            return;
        } else if (!hasChannel(info)) {
            telemetry.count(Count.MESSAGES_BY_ROUTE, messages.size());
            Futures.detach(routes.find(info.members().keySet(), deliveries, where -> {
                sendToNodes(where, delivery);
                notifyOffline(info, messages, where);
            }));
            return;
        }
        telemetry.count(Count.MESSAGES_BY_CHANNEL, messages.size());
        traffic.count(info, messages.size());
        bus.send(Delivery.channel(info.thread()), delivery);
        if (webhook != null) {
            Futures.detach(
                    routes.find(info.members().keySet(), offlineChecks, where -> notifyOffline(info, messages, where)));
        }
    }

    /** Tells the nodes of some members to follow a large group. */
    CompletableFuture<Void> invite(ThreadInfo info, Collection<UserId> members) {
        Delivery invitation = new Delivery(info.thread(), info.version(), Instant.EPOCH, List.of(), List.of());
        return !hasChannel(info)
                ? Futures.done()
                : loop.call(() -> routes.find(members, deliveries, where -> sendToNodes(where, invitation)));
    }

    /** Gives some members a notice, wherever they are connected. It may be called from any thread. */
    void tell(Collection<UserId> members, ThreadNotice notice) {
        Futures.detach(loop.call(() -> routes.find(
                members,
                deliveries,
                where -> byNode(where)
                        .forEach((node, users) ->
                                bus.send(ThreadNotice.Routed.inbox(node), new ThreadNotice.Routed(notice, users))))));
    }

    /** Members who had a large group parked are not listening on its channel, so they hear of its next message by route. */
    void woken(ThreadInfo info, List<UserId> members) {
        if (hasChannel(info) && !members.isEmpty()) {
            tell(members, new ThreadNotice(info.thread(), ThreadNotice.Change.UNREAD, null));
        }
    }

    /** One publish for each node, however many of the members it holds. */
    private void sendToNodes(Map<UserId, Set<NodeId>> where, Delivery delivery) {
        byNode(where).forEach((node, users) -> bus.send(Delivery.inbox(node), delivery.to(users)));
    }

    private static Map<NodeId, List<UserId>> byNode(Map<UserId, Set<NodeId>> where) {
        Map<NodeId, List<UserId>> byNode = new LinkedHashMap<>();
        where.forEach((user, nodes) -> nodes.forEach(
                node -> byNode.computeIfAbsent(node, none -> new ArrayList<>()).add(user)));
        return byNode;
    }

    /**
     * Tells the webhook about offline members. In a group, a blocked user can still send, but whoever blocked them is
     * not notified.
     */
    private void notifyOffline(ThreadInfo info, List<Message> messages, Map<UserId, Set<NodeId>> where) {
        Webhook receiver = webhook;
        List<UserId> offline = receiver == null
                ? List.of()
                : where.entrySet().stream()
                        .filter(member -> member.getValue().isEmpty()
                                && !info.member(member.getKey()).muted())
                        .map(Map.Entry::getKey)
                        .toList();
        if (receiver != null && !offline.isEmpty()) {
            blockChecks.add(() -> loop.on(blockersOfSenders(info, messages))
                    .thenAccept(blockers -> offline.forEach(user -> messages.stream()
                            .filter(message -> !blockers.getOrDefault(message.from(), Set.of())
                                    .contains(user))
                            .forEach(message -> receiver.notifyOffline(user, message)))));
        }
    }

    /** Who has blocked each sender. A direct thread needs no lookup, since a blocked send is refused there. */
    private CompletableFuture<Map<UserId, Set<UserId>>> blockersOfSenders(ThreadInfo info, List<Message> messages) {
        List<UserId> senders = info.direct()
                ? List.of()
                : messages.stream()
                        .map(message -> requireNonNull(message.from()))
                        .distinct()
                        .toList();
        return Futures.each(
                        senders,
                        sender -> blocks.blocksOf(sender).thenApply(lists -> Map.entry(sender, lists.blockedBy())))
                .thenApply(all -> all.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}
