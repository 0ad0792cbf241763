package dev.muster.core.threads;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a user's threads in the inbox's order, at a cost that does not grow with their number. It writes nothing. */
public record ThreadLists(ThreadStore store, InboxIndex index, IndexRepair repair) {
    /** A user who has been in no more threads than this needs no index. */
    static final int FEW = 100;

    private static final int READ_AT_ONCE = 64;

    /** Maintains the index, and is told what a reader finds wrong with it. It may be called from any thread. */
    public interface IndexRepair {
        /** For a process that only reads. */
        IndexRepair NONE = new IndexRepair() {};

        /** False while an older node, which does not maintain the index, may be writing. */
        default boolean isKept() {
            return true;
        }

        default void wasScanned(UserId user) {}

        default void hasActive(UserId user, int threads) {}

        default void isOutOfDate(InboxIndex.Parked entry) {}
    }

    /** A thread that is listed under a user, who may no longer be a member. The inbox sorts by {@code at}. */
    record ListedThread(ThreadId thread, Instant at, ThreadHead head) {
        InboxKey key() {
            return new InboxKey(at, thread.value());
        }
    }

    /** Every thread from some key up to {@code end}, in order. {@code end} is null if none follows. */
    record Slice(List<ListedThread> threads, @Nullable InboxKey end) {}

    /**
     * The threads after a key. There are at least {@code wanted} of them, unless the user has fewer or some moved
     * during the read.
     */
    CompletableFuture<Slice> after(UserId user, InboxKey key, int wanted) {
        return read(user, key, Instant.EPOCH, wanted);
    }

    /** Latest first: all that have had a message since a time, the latest large groups, and perhaps others. */
    CompletableFuture<List<ListedThread>> since(UserId user, Instant time) {
        return read(user, InboxKey.START, time, ThreadStore.ALL).thenApply(Slice::threads);
    }

    /** Latest first, and without those that do not exist. */
    CompletableFuture<List<ListedThread>> heads(Collection<ThreadId> threads) {
        Queue<ListedThread> found = new ConcurrentLinkedQueue<>();
        return Futures.inBatches(
                        List.copyOf(threads),
                        READ_AT_ONCE,
                        thread -> store.head(thread)
                                .thenAccept(head -> head.ifPresent(
                                        exists -> found.add(new ListedThread(thread, exists.at(), exists)))))
                .thenApply(read -> found.stream()
                        .sorted(Comparator.comparing(ListedThread::key))
                        .toList());
    }

    private CompletableFuture<Slice> read(UserId user, InboxKey after, Instant since, int wanted) {
        return store.threadsOf(user, FEW + 1).thenCompose(some -> {
            if (some.size() <= FEW) {
                return whole(
                        some.keySet().stream()
                                .filter(thread -> !Objects.equals(some.get(thread), ThreadStore.LEFT))
                                .toList(),
                        after);
            }
            return (repair.isKept() ? index.isBuilt(user) : completedFuture(false)).thenCompose(built -> {
                if (built) {
                    return indexed(user, after, since, wanted);
                }
                repair.wasScanned(user);
                return store.currentThreadsOf(user, ThreadStore.ALL).thenCompose(all -> whole(all, after));
            });
        });
    }

    private CompletableFuture<Slice> whole(List<ThreadId> threads, InboxKey after) {
        return heads(threads).thenApply(all -> slice(all.stream(), after, null));
    }

    /**
     * The active threads are read both before and after the parked ones, so that a thread that is moving between the
     * two lists is not missed.
     */
    private CompletableFuture<Slice> indexed(UserId user, InboxKey after, Instant since, int wanted) {
        return index.active(user)
                .thenCompose(before -> index.parked(user, after, since, wanted)
                        .thenCompose(parked -> index.active(user).thenCompose(active -> {
                            repair.hasActive(user, active.size());
                            Set<ThreadId> threads = new LinkedHashSet<>(before);
                            threads.addAll(active);
                            Map<ThreadId, InboxIndex.Parked> onlyParked = new HashMap<>();
                            parked.stream()
                                    .filter(entry -> threads.add(entry.thread()))
                                    .forEach(entry -> onlyParked.put(entry.thread(), entry));
                            InboxKey end = parked.size() < wanted
                                    ? null
                                    : parked.get(wanted - 1).key();
                            return heads(threads)
                                    .thenApply(all -> slice(
                                            all.stream().map(listed -> placed(listed, onlyParked.get(listed.thread()))),
                                            after,
                                            end));
                        })));
    }

    /**
     * A parked thread with a newer message keeps its old place until it is made active. Earlier pages have skipped it,
     * so moving it up would hide it.
     */
    private ListedThread placed(ListedThread listed, InboxIndex.@Nullable Parked entry) {
        if (entry == null || entry.at().equals(listed.at())) {
            return listed;
        }
        repair.isOutOfDate(entry);
        return new ListedThread(listed.thread(), entry.at(), listed.head());
    }

    private static Slice slice(Stream<ListedThread> threads, InboxKey after, @Nullable InboxKey end) {
        return new Slice(
                threads.filter(listed -> listed.key().compareTo(after) > 0
                                && (end == null || listed.key().compareTo(end) <= 0))
                        .sorted(Comparator.comparing(ListedThread::key))
                        .toList(),
                end);
    }
}
