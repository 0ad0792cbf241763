package dev.muster.core.threads;

import static java.time.Duration.ofMinutes;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * Reads and changes threads' info. It caches the latest that it has seen, since the version in a thread's head says
 * whether that is current.
 */
public final class ThreadRepository {
    private static final int MAX_CACHED_MEMBERS = 200_000;
    private static final int MAX_TRIES = 50;

    /** Far longer than the time between listing a thread under a user and making them a member. */
    private static final Duration JOINS_WITHIN = ofMinutes(10);

    /** A thread's head and info. The info is at least as new as the head. */
    record Current(ThreadHead head, ThreadInfo info) {}

    record Change(ThreadInfo before, ThreadInfo after) {}

    private final ThreadStore store;
    private final Cache<ThreadId, ThreadInfo> cache = Caffeine.newBuilder()
            .maximumWeight(MAX_CACHED_MEMBERS)
            .weigher((ThreadId thread, ThreadInfo info) -> info.members().size() + 1)
            .executor(Runnable::run)
            .build();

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
                        remember(found.filter(info -> info.version() >= head.version())
                                .orElseThrow(() -> new Unavailable("A change to this thread is still landing.")))));
    }

    /**
     * Whether a user is a member of a thread that is listed under them. If not, the listing is marked as left. An older
     * node, or one that died halfway, leaves such listings unmarked.
     */
    CompletableFuture<Boolean> isMember(UserId user, ThreadId thread, ThreadHead head, Instant now) {
        return at(thread, head)
                .thenCompose(current -> current.info().members().containsKey(user)
                        ? completedFuture(true)
                        : store.markLeft(user, thread, now.minus(JOINS_WITHIN), head.seq())
                                .thenApply(marked -> false));
    }

    /** The cached info. It may be out of date, which a conditional write then detects. */
    Optional<ThreadInfo> cached(ThreadId thread) {
        return Optional.ofNullable(cache.getIfPresent(thread));
    }

    /**
     * Applies a change to the current info. If another write comes first, it reads again and applies the change to the
     * result.
     */
    CompletableFuture<Change> change(ThreadId thread, Function<Current, CompletableFuture<ThreadInfo>> change) {
        return change(thread, change, MAX_TRIES);
    }

    private CompletableFuture<Change> change(
            ThreadId thread, Function<Current, CompletableFuture<ThreadInfo>> change, int tries) {
        return read(thread)
                .thenCompose(now -> change.apply(now).thenCompose(wanted -> {
                    if (wanted.equals(now.info())) {
                        return completedFuture(new Change(wanted, wanted));
                    }
                    return write(now.info(), wanted.next()).thenCompose(stored -> {
                        if (stored.isPresent()) {
                            return completedFuture(new Change(now.info(), remember(stored.get())));
                        }
                        return tries > 1
                                ? change(thread, change, tries - 1)
                                : failedFuture(new Unavailable("This thread is being changed too often."));
                    });
                }));
    }

    private CompletableFuture<Optional<ThreadInfo>> write(ThreadInfo before, ThreadInfo next) {
        Set<UserId> newcomers = new HashSet<>(next.members().keySet());
        newcomers.removeAll(before.members().keySet());
        return newcomers.isEmpty()
                ? store.replace(next).thenApply(replaced -> replaced ? Optional.of(next) : Optional.empty())
                : store.admit(next, newcomers);
    }

    private ThreadInfo remember(ThreadInfo info) {
        cache.asMap().merge(info.thread(), info, BinaryOperator.maxBy(Comparator.comparingLong(ThreadInfo::version)));
        return info;
    }

    private static Refusal noSuchThread() {
        return new Refusal(Refusal.Code.NOT_FOUND, "There is no such thread.");
    }
}
