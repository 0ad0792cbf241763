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
public final class Charters {
    private static final int MOST_SEATS_KEPT = 200_000;
    private static final int MOST_TRIES = 50;

    /** Far longer than lies between listing a thread under a user and seating them. */
    private static final Duration JOINS_WITHIN = ofMinutes(10);

    /** A thread as it stands. The charter is at least as new as the head. */
    record Standing(Head head, Charter charter) {}

    record Change(Charter before, Charter after) {}

    private final ThreadStore store;
    private final Map<ThreadId, Charter> kept = new LinkedHashMap<>(16, 0.75f, true);
    private int seatsKept;

    /** It may be used from any thread. */
    public Charters(ThreadStore store) {
        this.store = store;
    }

    ThreadStore store() {
        return store;
    }

    CompletableFuture<Standing> read(ThreadId thread) {
        return store.head(thread).thenCompose(head -> at(thread, head.orElseThrow(Charters::noSuchThread)));
    }

    CompletableFuture<Standing> at(ThreadId thread, Head head) {
        Optional<Charter> current = lastSeen(thread).filter(charter -> charter.version() >= head.version());
        return (current.isPresent() ? completedFuture(current) : store.charter(thread))
                .thenApply(found -> new Standing(
                        head,
                        keep(found.filter(charter -> charter.version() >= head.version())
                                .orElseThrow(() -> new Unavailable("A change to this thread is still landing.")))));
    }

    /**
     * Whether a user has a seat in a thread that is listed under them. If not, it is marked as left, which an older node,
     * or one that died halfway, has not done.
     */
    CompletableFuture<Boolean> isSeated(UserId user, ThreadId thread, Head head, Instant now) {
        return at(thread, head)
                .thenCompose(standing -> standing.charter().members().containsKey(user)
                        ? completedFuture(true)
                        : store.markLeft(user, thread, now.minus(JOINS_WITHIN), head.seq())
                                .thenApply(marked -> false));
    }

    /** It may be out of date, which a conditional write finds out. */
    synchronized Optional<Charter> lastSeen(ThreadId thread) {
        return Optional.ofNullable(kept.get(thread));
    }

    /** Applies a change to the current charter, and again to the next if another write came first. */
    CompletableFuture<Change> change(ThreadId thread, Function<Standing, CompletableFuture<Charter>> change) {
        return change(thread, change, MOST_TRIES);
    }

    private CompletableFuture<Change> change(
            ThreadId thread, Function<Standing, CompletableFuture<Charter>> change, int tries) {
        return read(thread)
                .thenCompose(now -> change.apply(now).thenCompose(wanted -> {
                    if (wanted.equals(now.charter())) {
                        return completedFuture(new Change(wanted, wanted));
                    }
                    return store.replace(wanted.next()).thenCompose(replaced -> {
                        if (replaced) {
                            return completedFuture(new Change(now.charter(), keep(wanted.next())));
                        }
                        return tries > 1
                                ? change(thread, change, tries - 1)
                                : failedFuture(new Unavailable("This thread is being changed too often."));
                    });
                }));
    }

    private synchronized Charter keep(Charter charter) {
        Charter before = kept.get(charter.thread());
        if (before == null || before.version() < charter.version()) {
            kept.put(charter.thread(), charter);
            seatsKept += cost(charter) - (before == null ? 0 : cost(before));
            for (Iterator<Charter> leastUsed = kept.values().iterator();
                    seatsKept > MOST_SEATS_KEPT;
                    leastUsed.remove()) {
                seatsKept -= cost(leastUsed.next());
            }
        }
        return charter;
    }

    private static int cost(Charter charter) {
        return charter.members().size() + 1;
    }

    private static Refusal noSuchThread() {
        return new Refusal(Refusal.Code.NOT_FOUND, "There is no such thread.");
    }
}
