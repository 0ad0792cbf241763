package dev.muster.core.threads;

import static java.util.Objects.requireNonNull;

import dev.muster.core.bus.Post;
import dev.muster.core.loop.Backlog;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import dev.muster.core.people.BlockStore;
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
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Hands committed messages to the nodes that hold their members, and to the webhook. It belongs to the node's loop. */
final class Dispatch {
    private static final int ROUTES_AT_ONCE = 500;

    private final Routes routes;
    private final BlockStore blocks;
    private final Post post;
    private final @Nullable Webhook webhook;
    private final ChannelTraffic traffic;
    private final Loop loop;
    private final Telemetry telemetry;
    private final int channelAbove;
    private final Backlog deliveries;
    private final Backlog offlineChecks;
    private final Backlog blockChecks;

    Dispatch(
            Routes routes,
            BlockStore blocks,
            Post post,
            @Nullable Webhook webhook,
            ChannelTraffic traffic,
            Loop loop,
            Telemetry telemetry,
            int channelAbove) {
        this.routes = routes;
        this.blocks = blocks;
        this.post = post;
        this.webhook = webhook;
        this.traffic = traffic;
        this.loop = loop;
        this.telemetry = telemetry;
        this.channelAbove = channelAbove;
        deliveries = new Backlog(loop, telemetry);
        offlineChecks = new Backlog(loop, telemetry, Level.BACKLOG, 4, 10_000);
        blockChecks = new Backlog(loop, telemetry, Level.BACKLOG, 64, 10_000);
    }

    boolean hasChannel(Charter charter) {
        return charter.members().size() > channelAbove;
    }

    void deliver(Charter charter, Appended appended) {
        List<Message> messages = appended.fresh();
        Parcel parcel = new Parcel(charter.thread(), charter.version(), appended.previousAt(), messages, List.of());
        if (messages.isEmpty()) {
            return;
        } else if (!hasChannel(charter)) {
            telemetry.count(Count.MESSAGES_BY_ROUTE, messages.size());
            deliveries.add(() -> find(charter.members().keySet()).thenAccept(where -> {
                tell(where, parcel);
                report(charter, messages, where);
            }));
            return;
        }
        telemetry.count(Count.MESSAGES_BY_CHANNEL, messages.size());
        traffic.count(charter, messages.size());
        post.send(Parcel.channel(charter.thread()), parcel);
        if (webhook != null) {
            Futures.when(
                    offlineChecks.run(() -> find(charter.members().keySet())),
                    where -> report(charter, messages, where),
                    countedByTheBacklog -> {});
        }
    }

    /** Has the nodes of some members follow a large group. If that fails, their next re-read does it. */
    CompletableFuture<Void> invite(Charter charter, Collection<UserId> members) {
        return !hasChannel(charter)
                ? Futures.done()
                : find(members)
                        .thenAccept(where -> tell(
                                where,
                                new Parcel(charter.thread(), charter.version(), Instant.EPOCH, List.of(), List.of())))
                        .exceptionally(leftToTheReread -> null);
    }

    private CompletableFuture<Map<UserId, Set<NodeId>>> find(Collection<UserId> users) {
        Map<UserId, Set<NodeId>> where = new ConcurrentSkipListMap<>();
        return loop.on(Futures.inBatches(
                        List.copyOf(users),
                        ROUTES_AT_ONCE,
                        user -> routes.of(user).thenAccept(nodes -> where.put(user, nodes)))
                .thenApply(found -> where));
    }

    /** One publish for each node, however many of the members it holds. */
    private void tell(Map<UserId, Set<NodeId>> where, Parcel parcel) {
        Map<NodeId, List<UserId>> byNode = new LinkedHashMap<>();
        where.forEach((user, nodes) -> nodes.forEach(
                node -> byNode.computeIfAbsent(node, none -> new ArrayList<>()).add(user)));
        byNode.forEach((node, users) -> post.send(Parcel.inbox(node), parcel.to(users)));
    }

    /** Nobody is notified of a message from a user whom they have blocked, which in a group can still be sent. */
    private void report(Charter charter, List<Message> messages, Map<UserId, Set<NodeId>> where) {
        Webhook receiver = webhook;
        List<UserId> offline = receiver == null
                ? List.of()
                : where.entrySet().stream()
                        .filter(member -> member.getValue().isEmpty()
                                && !charter.seatOf(member.getKey()).muted())
                        .map(Map.Entry::getKey)
                        .toList();
        if (receiver != null && !offline.isEmpty()) {
            blockChecks.add(() -> loop.on(blockersOfSenders(charter, messages))
                    .thenAccept(blockers -> offline.forEach(user -> messages.stream()
                            .filter(message -> !blockers.getOrDefault(message.from(), Set.of())
                                    .contains(user))
                            .forEach(message -> receiver.tell(user, message)))));
        }
    }

    /** In a direct thread the send has been checked already. */
    private CompletableFuture<Map<UserId, Set<UserId>>> blockersOfSenders(Charter charter, List<Message> messages) {
        List<UserId> senders = charter.direct()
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
