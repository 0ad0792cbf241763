package dev.muster.core.threads;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.FailureCounter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Receives the messages of a user's threads for one connection. */
@LoopConfined
public final class Mailbox {
    /** A connection follows this many of the user's latest large groups, and as many again that it has opened. */
    public static final int MAX_RECENT = 20;

    public static final int MAX_OPEN = 20;

    /** Of this many more, it is told only that they have unread messages. A user's inbox index keeps fewer active. */
    private static final int MAX_SUMMARIZED = 200;

    /** Where a mailbox's frames go. */
    public interface Listener {
        void onMessage(Message message);

        default void onNotice(ThreadNotice notice) {}
    }

    private final ThreadRepository repository;
    private final ThreadLists lists;
    private final Function<ThreadId, ThreadRelay> relayOf;
    private final ThreadSettings settings;
    private final Loop loop;
    private final FailureCounter failures;
    private final Consumer<Mailbox> onClosed;
    private final UserId user;
    private final Instant since;
    private final Listener listener;
    private Set<ThreadId> joined = Set.of();
    /** Latest first. */
    private List<ThreadId> recent = List.of();

    private List<ThreadId> open = List.of();
    private List<ThreadId> summarized = List.of();
    /** For each thread that the user has left while connected, the first version of its info that is without them. */
    private Map<ThreadId, Long> leftUnder = Map.of();

    private int invitations;
    private int followsUnderWay;
    private boolean closed;

    Mailbox(
            UserId user,
            Instant since,
            Listener listener,
            ThreadRepository repository,
            ThreadLists lists,
            Function<ThreadId, ThreadRelay> relayOf,
            ThreadSettings settings,
            Loop loop,
            FailureCounter failures,
            Consumer<Mailbox> onClosed) {
        this.repository = repository;
        this.lists = lists;
        this.relayOf = relayOf;
        this.settings = settings;
        this.loop = loop;
        this.failures = failures;
        this.onClosed = onClosed;
        this.user = user;
        this.since = since;
        this.listener = listener;
    }

    /** Replaces the list of threads that are on screen. */
    public CompletableFuture<Void> open(List<ThreadId> threads) {
        List<ThreadId> wanted = threads.stream().distinct().toList();
        if (wanted.size() > MAX_OPEN) {
            throw new Refusal(Refusal.Code.LIMIT_EXCEEDED, "At most " + MAX_OPEN + " threads may be open.");
        }
        return loop.on(Futures.each(
                        wanted,
                        thread -> repository
                                .read(thread)
                                .thenApply(now -> now.info().checkMember(user))))
                .thenCompose(infos -> follow(
                        recent,
                        infos.stream()
                                .filter(settings::hasChannel)
                                .map(ThreadInfo::thread)
                                .toList(),
                        List.of()));
    }

    public void close() {
        closed = true;
        List.copyOf(joined).forEach(this::leave);
        onClosed.accept(this);
    }

    /** Whether it is beginning to follow a large group. What is pushed for that was not due before, so it is not late. */
    public boolean isCatchingUpOnAGroup() {
        return followsUnderWay > 0;
    }

    UserId user() {
        return user;
    }

    /** When the connection said hello. Earlier messages are not pushed: the client fetches them. */
    Instant since() {
        return since;
    }

    void push(Message message) {
        listener.onMessage(message);
    }

    void push(ThreadNotice notice) {
        listener.onNotice(notice);
    }

    /** A notice from another node. One of unread messages means that a parked group has become active again. */
    void onRouted(ThreadNotice notice) {
        if (notice.change() == ThreadNotice.Change.UNREAD) {
            failures.watch(follow(recent, open, List.of(notice.thread())));
        } else {
            push(notice);
        }
    }

    void joined(ThreadId thread) {
        joined = joined.isEmpty() ? new LinkedHashSet<>(2) : joined;
        joined.add(thread);
    }

    void removedFrom(ThreadInfo without) {
        leftUnder = leftUnder.isEmpty() ? new HashMap<>(2) : leftUnder;
        leftUnder.merge(without.thread(), without.version(), Math::max);
        leave(without.thread());
    }

    /**
     * Whether the messages were sent before the user left the thread. The record of what was pushed has gone, so they
     * could be pushed twice.
     */
    boolean isTooLate(Delivery delivery) {
        return delivery.version() < leftUnder.getOrDefault(delivery.thread(), 0L);
    }

    private void leave(ThreadId thread) {
        if (!joined.isEmpty() && joined.remove(thread)) {
            relayOf.apply(thread).leave(this);
        }
    }

    /** The user has joined a large group, or one of theirs has become large. */
    void invited(ThreadId thread) {
        invitations++;
        failures.watch(follow(latest(List.of(thread), recent), open, List.of()));
    }

    /**
     * Reads the heads of the user's latest threads, to follow the latest large groups and to find missed messages in
     * the rest.
     */
    CompletableFuture<Void> reread() {
        int invitedBefore = invitations;
        return closed
                ? Futures.done()
                : loop.on(lists.since(user, since)).thenCompose(all -> {
                    List<ThreadLists.ListedThread> large = all.stream()
                            .filter(listed -> settings.hasChannel(listed.head()))
                            .toList();
                    return loop.on(stillMemberOf(large, 0, new ArrayList<>())).thenCompose(found -> {
                        CompletableFuture<Void> followed = follow(
                                invitations == invitedBefore ? found : latest(recent, found),
                                open,
                                large.stream()
                                        .map(ThreadLists.ListedThread::thread)
                                        .toList());
                        large.stream()
                                .filter(listed -> !closed
                                        && summarized.contains(listed.thread())
                                        && !listed.head().at().isBefore(since))
                                .forEach(
                                        listed -> relayOf.apply(listed.thread()).checkUnread());
                        all.stream()
                                .filter(listed -> !closed
                                        && listed.head().seq() > 0
                                        && (joined.contains(listed.thread())
                                                || !listed.head().at().isBefore(since)))
                                .filter(listed -> !settings.hasChannel(listed.head()) || follows(listed.thread()))
                                .forEach(
                                        listed -> relayOf.apply(listed.thread()).check(this, listed.head()));
                        return followed;
                    });
                });
    }

    /** The first {@link #MAX_RECENT} that the user has not left. */
    private CompletableFuture<List<ThreadId>> stillMemberOf(
            List<ThreadLists.ListedThread> groups, int from, List<ThreadId> found) {
        int to = Math.min(groups.size(), from + MAX_RECENT - found.size());
        return from == to
                ? completedFuture(found)
                : Futures.each(groups.subList(from, to), listed -> repository.at(listed.thread(), listed.head()))
                        .thenCompose(read -> {
                            read.stream()
                                    .map(ThreadRepository.Current::info)
                                    .filter(info -> info.members().containsKey(user))
                                    .forEach(info -> found.add(info.thread()));
                            return stillMemberOf(groups, to, found);
                        });
    }

    /** Any of {@code others}, or of the groups that it knew, that it does not follow is summarized. */
    private CompletableFuture<Void> follow(List<ThreadId> nowRecent, List<ThreadId> nowOpen, List<ThreadId> others) {
        if (closed) {
            return Futures.done();
        }
        List<ThreadId> before = Stream.concat(followed().stream(), summarized.stream())
                .filter(joined::contains)
                .toList();
        recent = List.copyOf(nowRecent);
        open = nowOpen;
        summarized = List.copyOf(Stream.concat(others.stream(), before.stream())
                .distinct()
                .filter(thread -> !follows(thread))
                .limit(MAX_SUMMARIZED)
                .toList());
        before.stream()
                .filter(thread -> !follows(thread) && !summarized.contains(thread))
                .forEach(thread -> relayOf.apply(thread).ignore(this));
        summarized.forEach(thread -> relayOf.apply(thread).summarize(this));
        CompletableFuture<Void> caughtUp = Futures.every(followed().stream()
                .map(thread -> relayOf.apply(thread).follow(this))
                .toList());
        followsUnderWay++;
        return caughtUp.whenComplete((done, failure) -> followsUnderWay--);
    }

    private boolean follows(ThreadId thread) {
        return recent.contains(thread) || open.contains(thread);
    }

    private List<ThreadId> followed() {
        return Stream.concat(recent.stream(), open.stream()).distinct().toList();
    }

    private static List<ThreadId> latest(List<ThreadId> first, List<ThreadId> then) {
        return Stream.concat(first.stream(), then.stream())
                .distinct()
                .limit(MAX_RECENT)
                .toList();
    }
}
