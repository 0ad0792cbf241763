package dev.muster.core.threads;

import static java.util.stream.Collectors.toUnmodifiableList;

import dev.muster.core.bus.Post;
import dev.muster.core.loop.Backlog;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Telemetry;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The receiving side of threads on one node. It belongs to the node's loop. */
public final class Mailboxes {
    private static final int READ_AT_ONCE = 64;

    private final Charters charters;
    private final ThreadLists lists;
    private final Post post;
    private final Loop loop;
    private final Telemetry telemetry;
    private final int channelAbove;
    private final Backlog firstReads;
    private final Map<UserId, List<Mailbox>> byUser = new Object2ObjectLinkedOpenHashMap<>();
    private final Map<ThreadId, Relay> relays = new HashMap<>();

    Mailboxes(Charters charters, ThreadLists lists, Post post, Loop loop, Telemetry telemetry, int channelAbove) {
        this.charters = charters;
        this.lists = lists;
        this.post = post;
        this.loop = loop;
        this.telemetry = telemetry;
        this.channelAbove = channelAbove;
        firstReads = new Backlog(loop, telemetry);
    }

    CompletableFuture<Void> start(NodeId self) {
        return post.subscribe(
                Parcel.inbox(self),
                parcel -> parcel.users()
                        .forEach(user -> of(user).forEach(box -> {
                            if (parcel.messages().isEmpty()) {
                                box.invited(parcel.thread());
                            } else if (!box.isTooLate(parcel)) {
                                relay(parcel.thread()).heardByRoute(box, parcel);
                            }
                        })));
    }

    /** {@code since} is when the connection said hello, by the live store's clock. */
    public Mailbox open(UserId user, Instant since, Consumer<Message> push) {
        Mailbox box = new Mailbox(this, user, since, push);
        byUser.put(user, Stream.concat(of(user).stream(), Stream.of(box)).collect(toUnmodifiableList()));
        firstReads.add(box::reread);
        return box;
    }

    /** One that cannot be read now waits for the next re-read. */
    public CompletableFuture<Void> reread() {
        return Futures.inBatches(
                byUser.values().stream().flatMap(List::stream).toList(),
                READ_AT_ONCE,
                box -> loop.call(box::reread).exceptionally(untilTheNext -> null));
    }

    List<Mailbox> of(UserId user) {
        return byUser.getOrDefault(user, List.of());
    }

    Relay relay(ThreadId thread) {
        return relays.computeIfAbsent(thread, none -> new Relay(this, thread));
    }

    void forget(ThreadId thread, Relay relay) {
        relays.remove(thread, relay);
    }

    void forget(Mailbox box) {
        byUser.computeIfPresent(
                box.user(),
                (user, boxes) -> boxes.size() == 1
                        ? null
                        : boxes.stream().filter(other -> !other.equals(box)).toList());
    }

    boolean hasChannel(Head head) {
        return head.members() > channelAbove;
    }

    boolean hasChannel(Charter charter) {
        return charter.members().size() > channelAbove;
    }

    Charters charters() {
        return charters;
    }

    ThreadLists lists() {
        return lists;
    }

    Post post() {
        return post;
    }

    Loop loop() {
        return loop;
    }

    Telemetry telemetry() {
        return telemetry;
    }
}
