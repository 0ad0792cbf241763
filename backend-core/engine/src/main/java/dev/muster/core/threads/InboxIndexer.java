package dev.muster.core.threads;

import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.text.Hashes;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Keeps users' lists of threads, and the {@link InboxIndex}, in step with what this node writes. It may be called from
 * any thread.
 */
final class InboxIndexer implements ThreadLists.IndexRepair {
    private static final int WRITTEN_AT_ONCE = 256;
    private static final int TIDIED_AT_ONCE = 4;
    private static final int MAX_WAITING = 10_000;

    /** Counting a user's active threads takes a read, so it is done after only one in this many activations. */
    private static final int TIDY_ONE_IN = 16;

    private final ThreadStore store;
    private final InboxIndex index;
    private final InboxParking parking;
    private final BiConsumer<ThreadInfo, List<UserId>> onWoken;
    private final Fences fences;
    private final Loop loop;
    private final Telemetry telemetry;
    private final RetryQueue retries;
    private final RetryQueue tidying;
    private final SingleFlight<Void> noteOlderNode;
    /**
     * The users whose index is being tidied or waiting to be. The value says whether another run has been asked for
     * since.
     */
    private final Map<UserId, Boolean> untidy = new HashMap<>();

    private Instant olderNodeSeenAt = Instant.EPOCH;
    private Instant olderNodeNotedAt = Instant.EPOCH;
    private volatile boolean kept = true;

    InboxIndexer(
            ThreadRepository repository,
            InboxIndex index,
            BiConsumer<ThreadInfo, List<UserId>> onWoken,
            Fences fences,
            Clock clock,
            Loop loop,
            Telemetry telemetry,
            int channelAbove) {
        this.index = index;
        this.onWoken = onWoken;
        this.fences = fences;
        this.loop = loop;
        this.telemetry = telemetry;
        store = repository.store();
        parking = new InboxParking(new ThreadLists(store, index, NONE), repository, clock, channelAbove);
        retries = new RetryQueue(loop, telemetry);
        tidying = new RetryQueue(loop, telemetry, Level.BACKLOG, TIDIED_AT_ONCE, MAX_WAITING);
        noteOlderNode = new SingleFlight<>(loop, this::noteOlderNode, telemetry.failures(BackgroundWork.THREAD_UPKEEP));
    }

    /**
     * Lists a thread under the users who are about to join it. This comes before they become members, so that no member
     * is ever missing from the list.
     */
    CompletableFuture<Void> joining(ThreadInfo info, long version, List<UserId> users) {
        return Futures.inBatches(users, WRITTEN_AT_ONCE, user -> {
            ThreadInfo.ThreadMember member = info.member(user);
            return CompletableFuture.allOf(
                    store.markRead(user, info.thread(), member, member.joinedAfter()),
                    activate(user, info.thread(), ThreadHead.revision(version, 0)));
        });
    }

    /** Unlists a thread after the user has been removed from it. It never fails. */
    CompletableFuture<Void> left(UserId user, ThreadInfo.ThreadMember member, ThreadInfo without) {
        ThreadId thread = without.thread();
        return nowOrLater(() -> store.head(thread)
                .thenCompose(head -> CompletableFuture.allOf(
                        store.markLeft(
                                user,
                                thread,
                                member.joinedAt(),
                                head.orElseThrow().seq()),
                        parking.drop(user, thread, ThreadHead.revision(without.version(), 0)))));
    }

    /** After a commit, makes the thread active for the users who have it parked. It never fails. */
    CompletableFuture<Void> moved(ThreadInfo info, long seq) {
        long revision = ThreadHead.revision(info.version(), seq);
        return nowOrLater(() -> index.parkedIn(info.thread()).thenCompose(entries -> {
            List<InboxIndex.Parked> due = entries.stream()
                    .filter(entry -> entry.revision() < revision)
                    .toList();
            onWoken.accept(info, due.stream().map(InboxIndex.Parked::user).toList());
            return Futures.inBatches(due, WRITTEN_AT_ONCE, this::wake);
        }));
    }

    /**
     * Call it on the loop. An older node counts until it is reaped, so it is noticed even if it ran while no newer node
     * did.
     */
    void membersUpdated(MemberList memberList) {
        boolean olderNodeIsListed = !memberList.allListedHave(Capability.INBOX_INDEX);
        if (olderNodeIsListed) {
            olderNodeSeenAt = memberList.at();
        }
        boolean noted = !olderNodeSeenAt.isAfter(olderNodeNotedAt);
        kept = noted && !olderNodeIsListed;
        if (!noted) {
            noteOlderNode.request();
        }
    }

    @Override
    public boolean isKept() {
        return kept;
    }

    @Override
    public void wasScanned(UserId user) {
        telemetry.count(Count.INBOX_SCANS);
        tidySoon(user);
    }

    @Override
    public void hasActive(UserId user, int threads) {
        if (threads > InboxParking.MAX_ACTIVE) {
            tidySoon(user);
        }
    }

    @Override
    public void isOutOfDate(InboxIndex.Parked entry) {
        loop.execute(() -> retries.add(() -> wake(entry)));
    }

    private CompletableFuture<Void> wake(InboxIndex.Parked entry) {
        return unlessErased(entry.user(), () -> activate(entry.user(), entry.thread(), entry.revision() + 1))
                .thenCompose(active -> index.unpark(entry));
    }

    private CompletableFuture<Void> activate(UserId user, ThreadId thread, long revision) {
        return index.activate(user, thread, revision).thenRun(() -> {
            if (Hashes.of(user + "\n" + thread + "\n" + revision) % TIDY_ONE_IN == 0) {
                tidySoon(user);
            }
        });
    }

    private void tidySoon(UserId user) {
        loop.execute(() -> {
            if (kept && untidy.put(user, untidy.containsKey(user)) == null) {
                Futures.when(
                        tidying.run(() -> unlessErased(user, () -> parking.tidy(user))),
                        tidied -> {
                            if (untidy.remove(user)) {
                                tidySoon(user);
                            }
                        },
                        failure -> {
                            telemetry.failures(BackgroundWork.QUEUED_JOB).accept(failure);
                            untidy.remove(user);
                        });
            }
        });
    }

    /** If it fails, the next beat tries again. */
    private CompletableFuture<Void> noteOlderNode() {
        Instant at = olderNodeSeenAt;
        return loop.on(index.markOlderNodeSeen(at)).thenRun(() -> olderNodeNotedAt = at);
    }

    private CompletableFuture<Void> unlessErased(UserId user, Supplier<CompletableFuture<Void>> write) {
        return fences.isClosed(user) ? Futures.done() : fences.guard(List.of(user), write);
    }

    private CompletableFuture<Void> nowOrLater(Supplier<CompletableFuture<Void>> write) {
        return Futures.attempt(write).exceptionally(failure -> {
            telemetry.count(Count.RETRIES);
            loop.execute(() -> retries.add(write));
            return null;
        });
    }
}
