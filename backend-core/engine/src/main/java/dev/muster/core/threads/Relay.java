package dev.muster.core.threads;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.Rerun;
import dev.muster.core.model.ThreadId;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * One thread on a node that has connections of its members. Each connection is pushed each message at most once, in
 * order. A message that would leave a gap is not pushed as it comes: the relay reads what is missing from the durable
 * store, once for all who need it. It belongs to the node's loop.
 */
final class Relay {
    /** A connection that has missed more sees the gap in the numbers, and asks for the rest. */
    private static final int MOST_CAUGHT_UP = 100;

    private static final Duration RETRY_AFTER = ofSeconds(1);

    /** How far one connection has got. */
    private static final class Cursor {
        /** The last message pushed; 0 until there has been one. */
        long pushed;
        /** The latest charter under which its user is known to be a member. */
        long version;

        boolean follows;
    }

    private final Mailboxes node;
    private final ThreadId thread;
    private final Map<Mailbox, Cursor> cursors = new LinkedHashMap<>(2);
    private final Rerun<Void> catchUp;
    private CompletableFuture<Void> subscribed = Futures.done();
    private Loop.Timer retry = Loop.Timer.NONE;
    private int followers;

    Relay(Mailboxes node, ThreadId thread) {
        this.node = node;
        this.thread = thread;
        catchUp = new Rerun<>(node.loop(), this::readAndPush);
    }

    /** The sender has found that this connection's user is a member. */
    void heardByRoute(Mailbox box, Parcel parcel) {
        Cursor cursor = join(box);
        cursor.version = Math.max(cursor.version, parcel.version());
        if (!offer(box, cursor, parcel)) {
            catchUp.request();
        }
    }

    /** Under a charter that this node has not seen, a follower may have been removed. */
    private void heardOnChannel(Parcel parcel) {
        boolean behind = false;
        for (Map.Entry<Mailbox, Cursor> entry : List.copyOf(cursors.entrySet())) {
            Cursor cursor = entry.getValue();
            behind |= cursor.follows && (cursor.version != parcel.version() || !offer(entry.getKey(), cursor, parcel));
        }
        if (behind) {
            catchUp.request();
        }
    }

    /** The node subscribes once, however many of its connections follow. Completes when nothing more can be missed. */
    CompletableFuture<Void> follow(Mailbox box) {
        Cursor cursor = join(box);
        if (cursor.follows) {
            return Futures.done();
        }
        cursor.follows = true;
        if (++followers == 1) {
            node.telemetry().move(Level.THREAD_SUBSCRIPTIONS, 1);
            subscribed = node.post()
                    .subscribe(Parcel.channel(thread), this::heardOnChannel)
                    .exceptionally(reportsAGapLater -> null);
        }
        return node.loop().on(subscribed).thenCompose(hearing -> catchUp.run());
    }

    void unfollow(Mailbox box) {
        Cursor cursor = cursors.get(box);
        if (cursor != null && cursor.follows) {
            cursor.follows = false;
            if (--followers == 0) {
                node.telemetry().move(Level.THREAD_SUBSCRIPTIONS, -1);
                node.post().unsubscribe(Parcel.channel(thread));
            }
        }
    }

    /** For a re-read that has found this head. */
    void check(Mailbox box, Head head) {
        if (join(box).pushed < head.seq()) {
            catchUp.request();
        }
    }

    void leave(Mailbox box) {
        unfollow(box);
        cursors.remove(box);
        if (cursors.isEmpty()) {
            retry.cancel();
            node.forget(thread, this);
        }
    }

    private Cursor join(Mailbox box) {
        box.joined(thread);
        return cursors.computeIfAbsent(box, none -> new Cursor());
    }

    /** False if the connection has missed a message before these. */
    private boolean offer(Mailbox box, Cursor cursor, Parcel parcel) {
        for (Message message : parcel.messages()) {
            boolean isNext = message.seq() == cursor.pushed + 1
                    || (cursor.pushed == 0 && parcel.previousAt().isBefore(box.since()));
            if (isNext) {
                push(box, cursor, message);
            } else if (message.seq() > cursor.pushed) {
                return false;
            }
        }
        return true;
    }

    private void push(Mailbox box, Cursor cursor, Message message) {
        cursor.pushed = message.seq();
        node.telemetry().count(Count.MESSAGES_DELIVERED);
        box.push(message);
    }

    /** One who joins while this is reading asks for another run, and is left to that. */
    private CompletableFuture<Void> readAndPush() {
        retry.cancel();
        Map<Mailbox, Cursor> served = new LinkedHashMap<>(cursors);
        return node.loop()
                .on(node.charters().read(thread))
                .thenCompose(now -> {
                    long last = now.head().seq();
                    long first = served.entrySet().stream()
                            .mapToLong(entry -> firstMissed(entry.getKey(), entry.getValue(), now))
                            .min()
                            .orElse(last + 1);
                    return node.loop()
                            .on(
                                    first > last
                                            ? completedFuture(List.<Message>of())
                                            : node.charters().store().messages(thread, first, last))
                            .thenAccept(messages -> served.forEach((box, cursor) -> {
                                if (cursor.equals(cursors.get(box))) {
                                    pushMissed(box, cursor, now, messages);
                                }
                            }));
                })
                .exceptionally(failure -> {
                    if (!cursors.isEmpty()) {
                        retry = node.loop().schedule(RETRY_AFTER, catchUp::request);
                    }
                    return null;
                });
    }

    private long firstMissed(Mailbox box, Cursor cursor, Charters.Standing now) {
        Charter.Seat seat = now.charter().members().get(box.user());
        boolean meant = seat != null && (cursor.follows || !node.hasChannel(now.head()) || cursor.version > 0);
        return !meant || (cursor.pushed == 0 && now.head().at().isBefore(box.since()))
                ? now.head().seq() + 1
                : 1
                        + Math.max(
                                Math.max(cursor.pushed, requireNonNull(seat).joinedAfter()),
                                now.head().seq() - MOST_CAUGHT_UP);
    }

    private void pushMissed(Mailbox box, Cursor cursor, Charters.Standing now, List<Message> messages) {
        if (!now.charter().members().containsKey(box.user())) {
            if (cursor.version <= now.charter().version()) {
                box.removedFrom(now.charter());
            }
            return;
        }
        long first = firstMissed(box, cursor, now);
        cursor.version = Math.max(cursor.version, now.charter().version());
        for (Message message : messages) {
            if (message.seq() >= first && (cursor.pushed > 0 || !message.at().isBefore(box.since()))) {
                node.telemetry().count(Count.MESSAGES_CAUGHT_UP);
                push(box, cursor, message);
            }
        }
    }
}
