package dev.muster.core.threads;

import static java.time.Duration.ofMinutes;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Reads and changes charters. It keeps the latest that it has seen, since a head's version says whether one is current. */
public final class ThreadRepository {
    private static final int MAX_CACHED_MEMBERS = 200_000;
    private static final int MOST_TRIES = 50;

    /** Far longer than lies between listing a thread under a user and seating them. */
    private static final Duration JOINS_WITHIN = ofMinutes(10);

    /** A thread as it stands. The charter is at least as new as the head. */
    record Current(ThreadHead head, ThreadInfo info) {}

    record Change(ThreadInfo before, ThreadInfo after) {}

    private final ThreadStore store;
    private final Map<ThreadId, ThreadInfo> kept = new LinkedHashMap<>(16, 0.75f, true);
    private int seatsKept;

    /** It may be used from any thread. */
    public ThreadRepository(ThreadStore store) {
        this.store = store;
    }

    ThreadStore store() {
        return store;
    }

    CompletableFuture<Current> read(ThreadId thread) {
        return store.head(thread).thenCompose(head -> at(thread, head.orElseThrow(ThreadRepository::noSuchThread)));
    }

    CompletableFuture<Current> at(ThreadId thread, ThreadHead head) {
        Optional<ThreadInfo> current = cached(thread).filter(info -> info.version() >= head.version());
        return (current.isPresent() ? completedFuture(current) : store.info(thread))
                .thenApply(found -> new Current(
                        head,
                        keep(found.filter(info -> info.version() >= head.version())
                                .orElseThrow(() -> new Unavailable("A change to this thread is still landing.")))));
    }

    /**
     * Whether a user has a seat in a thread that is listed under them. If not, it is marked as left, which an older node,
     * or one that died halfway, has not done.
     */
    CompletableFuture<Boolean> isMember(UserId user, ThreadId thread, ThreadHead head, Instant now) {
        return at(thread, head)
                .thenCompose(current -> current.info().members().containsKey(user)
                        ? completedFuture(true)
                        : store.markLeft(user, thread, now.minus(JOINS_WITHIN), head.seq())
                                .thenApply(marked -> false));
    }

    /** It may be out of date, which a conditional write finds out. */
    synchronized Optional<ThreadInfo> cached(ThreadId thread) {
        return Optional.ofNullable(kept.get(thread));
    }

    /** Applies a change to the current charter, and again to the next if another write came first. */
    CompletableFuture<Change> change(ThreadId thread, Function<Current, CompletableFuture<ThreadInfo>> change) {
        return change(thread, change, MOST_TRIES);
    }

    private CompletableFuture<Change> change(
            ThreadId thread, Function<Current, CompletableFuture<ThreadInfo>> change, int tries) {
        return read(thread)
                .thenCompose(now -> change.apply(now).thenCompose(wanted -> {
                    if (wanted.equals(now.info())) {
                        return completedFuture(new Change(wanted, wanted));
                    }
                    return store.replace(wanted.next()).thenCompose(replaced -> {
                        if (replaced) {
                            return completedFuture(new Change(now.info(), keep(wanted.next())));
                        }
                        return tries > 1
                                ? change(thread, change, tries - 1)
                                : failedFuture(new Unavailable("This thread is being changed too often."));
                    });
                }));
    }

    private synchronized ThreadInfo keep(ThreadInfo info) {
        ThreadInfo before = kept.get(info.thread());
        if (before == null || before.version() < info.version()) {
            kept.put(info.thread(), info);
            seatsKept += cost(info) - (before == null ? 0 : cost(before));
            for (Iterator<ThreadInfo> leastUsed = kept.values().iterator();
                    seatsKept > MAX_CACHED_MEMBERS;
                    leastUsed.remove()) {
                seatsKept -= cost(leastUsed.next());
            }
        }
        return info;
    }

    private static int cost(ThreadInfo info) {
        return info.members().size() + 1;
    }

    private static Refusal noSuchThread() {
        return new Refusal(Refusal.Code.NOT_FOUND, "There is no such thread.");
    }
}
