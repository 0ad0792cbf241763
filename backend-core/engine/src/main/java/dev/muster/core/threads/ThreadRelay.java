package dev.muster.core.threads;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.ThreadId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Pushes one thread's messages to this worker's connections: each message at most once to each, and in order. If a
 * message would leave a gap, the relay reads the missing ones from the durable store, once for all who need them.
 */
@LoopConfined
final class ThreadRelay {
    /** A connection that has missed more sees the gap in the numbers, and asks for the rest. */
    private static final int MAX_CAUGHT_UP = 100;

    /** How far one connection has got. */
    private static final class Cursor {
        /** The last message pushed; 0 until there has been one. */
        long pushed;
        /** The latest version of the thread's info at which the user is known to be a member. */
        long version;

        boolean follows;
    }

    private final ThreadRepository repository;
    private final ThreadSettings settings;
    private final TypedBus bus;
    private final Loop loop;
    private final Telemetry telemetry;
    private final Consumer<ThreadRelay> onUnused;
    private final ThreadId thread;
    private final Map<Mailbox, Cursor> cursors = new LinkedHashMap<>(2);
    private final SingleFlight<Void> catchUp;
    private final UnreadNotices unread;
    private CompletableFuture<Void> subscribed = Futures.done();
    private Loop.Timer retry = Loop.Timer.NONE;
    private int followers;
    private boolean listening;

    ThreadRelay(
            ThreadId thread,
            ThreadRepository repository,
            ThreadSettings settings,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            Consumer<ThreadRelay> onUnused) {
        this.repository = repository;
        this.settings = settings;
        this.bus = bus;
        this.loop = loop;
        this.telemetry = telemetry;
        this.onUnused = onUnused;
        this.thread = thread;
        catchUp = new SingleFlight<>(loop, this::readAndPush);
        unread = new UnreadNotices(thread, repository, loop, telemetry);
    }

    /** Messages that were sent straight to this node. The sender has already checked that the user is a member. */
    void onRouted(Mailbox mailbox, Delivery delivery) {
        Cursor cursor = join(mailbox);
        cursor.version = Math.max(cursor.version, delivery.version());
        if (!offer(mailbox, cursor, delivery)) {
            catchUp.request();
        }
    }

    /**
     * Messages from the thread's channel. If the thread's version has changed, a follower may have been removed, so the
     * store is read first.
     */
    private void onChannel(Delivery delivery) {
        delivery.messages().forEach(unread::onMessage);
        boolean behind = false;
        for (Map.Entry<Mailbox, Cursor> entry : List.copyOf(cursors.entrySet())) {
            Cursor cursor = entry.getValue();
            behind |= cursor.follows
                    && (cursor.version != delivery.version() || !offer(entry.getKey(), cursor, delivery));
        }
        if (behind) {
            catchUp.request();
        }
    }

    /** The node subscribes once, however many of its connections follow. Completes when nothing more can be missed. */
    CompletableFuture<Void> follow(Mailbox mailbox) {
        Cursor cursor = join(mailbox);
        if (cursor.follows) {
            return Futures.done();
        }
        cursor.follows = true;
        followers++;
        unread.remove(mailbox);
        listenIfNeeded();
        return loop.on(subscribed).thenCompose(hearing -> catchUp.run());
    }

    private void unfollow(Mailbox mailbox) {
        Cursor cursor = cursors.get(mailbox);
        if (cursor != null && cursor.follows) {
            cursor.follows = false;
            followers--;
            listenIfNeeded();
        }
    }

    /** From now on the connection is told only that there are new messages. */
    void summarize(Mailbox mailbox) {
        if (unread.add(mailbox, join(mailbox).pushed)) {
            unfollow(mailbox);
            listenIfNeeded();
            loop.when(subscribed, hearing -> unread.check(), Futures::logUnexpected);
        }
    }

    /** Stops both the messages and the notices. */
    void ignore(Mailbox mailbox) {
        unread.remove(mailbox);
        unfollow(mailbox);
        listenIfNeeded();
    }

    /** Looks for messages whose notices have been missed. */
    void checkUnread() {
        unread.check();
    }

    private void listenIfNeeded() {
        boolean needed = followers > 0 || !unread.isEmpty();
        if (needed && !listening) {
            subscribed = telemetry
                    .failures(BackgroundWork.SUBSCRIPTION)
                    .tolerate(bus.subscribeCounted(
                            Delivery.channel(thread), Level.THREAD_SUBSCRIPTIONS, this::onChannel, () -> {
                                catchUp.request();
                                unread.check();
                            }));
        } else if (!needed && listening) {
            bus.unsubscribe(Delivery.channel(thread));
        }
        listening = needed;
    }

    /** Catches the connection up, if a re-read has found a later head than it was pushed. */
    void check(Mailbox mailbox, ThreadHead head) {
        if (join(mailbox).pushed < head.seq()) {
            catchUp.request();
        }
    }

    void leave(Mailbox mailbox) {
        ignore(mailbox);
        cursors.remove(mailbox);
        if (cursors.isEmpty()) {
            retry.cancel();
            onUnused.accept(this);
        }
    }

    private Cursor join(Mailbox mailbox) {
        mailbox.joined(thread);
        return cursors.computeIfAbsent(mailbox, none -> new Cursor());
    }

    /** False if the connection has missed a message before these. */
    private boolean offer(Mailbox mailbox, Cursor cursor, Delivery delivery) {
        for (Message message : delivery.messages()) {
            boolean isNext = message.seq() == cursor.pushed + 1
                    || (cursor.pushed == 0 && delivery.previousAt().isBefore(mailbox.since()));
            if (isNext) {
                push(mailbox, cursor, message);
            } else if (message.seq() > cursor.pushed) {
                return false;
            }
        }
        return true;
    }

    private void push(Mailbox mailbox, Cursor cursor, Message message) {
        cursor.pushed = message.seq();
        telemetry.count(Count.MESSAGES_DELIVERED);
        mailbox.push(message);
    }

    /** Serves only the connections that were here when it began. One that joins meanwhile asks for another run. */
    private CompletableFuture<Void> readAndPush() {
        retry.cancel();
        Map<Mailbox, Cursor> served = new LinkedHashMap<>(cursors);
        return loop.on(repository.read(thread))
                .thenCompose(now -> {
                    long last = now.head().seq();
                    long first = served.entrySet().stream()
                            .mapToLong(entry -> firstMissed(entry.getKey(), entry.getValue(), now))
                            .min()
                            .orElse(last + 1);
                    return loop.on(
                                    first > last
                                            ? completedFuture(List.<Message>of())
                                            : repository.store().messages(thread, first, last))
                            .thenAccept(messages -> served.forEach((mailbox, cursor) -> {
                                if (cursor.equals(cursors.get(mailbox))) {
                                    pushMissed(mailbox, cursor, now, messages);
                                }
                            }));
                })
                .exceptionally(failure -> {
                    telemetry.failures(BackgroundWork.THREAD_UPKEEP).accept(failure);
                    if (!cursors.isEmpty() && RetryPolicy.mayPass(failure)) {
                        retry = loop.schedule(RetryPolicy.READS.jittered(1, loop.random()), catchUp::request);
                    }
                    return null;
                });
    }

    private long firstMissed(Mailbox mailbox, Cursor cursor, ThreadRepository.Current now) {
        ThreadInfo.ThreadMember member = now.info().members().get(mailbox.user());
        boolean meant = member != null
                && (cursor.follows || !settings.hasChannel(now.head()) || (cursor.version > 0 && !unread.has(mailbox)));
        return !meant || (cursor.pushed == 0 && now.head().at().isBefore(mailbox.since()))
                ? now.head().seq() + 1
                : 1
                        + Math.max(
                                Math.max(cursor.pushed, requireNonNull(member).joinedAfter()),
                                now.head().seq() - MAX_CAUGHT_UP);
    }

    private void pushMissed(Mailbox mailbox, Cursor cursor, ThreadRepository.Current now, List<Message> messages) {
        if (!now.info().members().containsKey(mailbox.user())) {
            if (cursor.version <= now.info().version()) {
                mailbox.removedFrom(now.info());
            }
            return;
        }
        long first = firstMissed(mailbox, cursor, now);
        cursor.version = Math.max(cursor.version, now.info().version());
        if (cursor.pushed > 0
                && first <= now.head().seq()
                && first == now.head().seq() - MAX_CAUGHT_UP + 1) {
            telemetry.count(Count.MESSAGES_SKIPPED, first - cursor.pushed - 1);
        }
        for (Message message : messages) {
            if (message.seq() >= first && (cursor.pushed > 0 || !message.at().isBefore(mailbox.since()))) {
                telemetry.count(Count.MESSAGES_CAUGHT_UP);
                push(mailbox, cursor, message);
            }
        }
    }
}
