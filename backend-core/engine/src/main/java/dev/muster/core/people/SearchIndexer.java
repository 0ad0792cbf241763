package dev.muster.core.people;

import static java.time.Duration.ofMillis;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.muster.core.erasure.Fences;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Keeps the {@link SearchIndex} up with the users that this node meets. Telling it of a user costs a look-up in a map.
 * It reads and writes later, a batch at a time, so that a storm of hellos is no storm for the durable store.
 */
@LoopConfined
public final class SearchIndexer {
    private static final int CAPACITY = 100_000;
    private static final int REMEMBERED = 50_000;
    private static final int BATCH = 100;
    private static final Duration BETWEEN_BATCHES = ofMillis(100);

    private final SearchIndex index;
    private final Directory directory;
    private final Fences fences;
    private final Supplier<CompletableFuture<Void>> lull;
    private final Clock clock;
    private final Loop loop;
    private final Telemetry telemetry;
    private final RetryQueue retries;

    /** Each with the time of the latest note, which tells a user from one who had the id before an erasure. */
    private final Map<UserId, Instant> waiting = new LinkedHashMap<>();

    private final Cache<UserId, Instant> noted;

    private CompletableFuture<Void> emptied = Futures.done();
    private boolean backfillOwed;
    private boolean hurrying;

    /** Each batch waits for {@code lull}, so that it yields to clients whose work is late. */
    public SearchIndexer(
            SearchIndex index,
            Directory directory,
            Fences fences,
            Supplier<CompletableFuture<Void>> lull,
            Clock clock,
            Loop loop,
            Telemetry telemetry) {
        this(
                index,
                directory,
                fences,
                lull,
                clock,
                loop,
                telemetry,
                Caffeine.newBuilder()
                        .maximumSize(REMEMBERED)
                        .executor(Runnable::run)
                        .build());
    }

    private SearchIndexer(
            SearchIndex index,
            Directory directory,
            Fences fences,
            Supplier<CompletableFuture<Void>> lull,
            Clock clock,
            Loop loop,
            Telemetry telemetry,
            Cache<UserId, Instant> noted) {
        this.noted = noted;
        this.index = index;
        this.directory = directory;
        this.fences = fences;
        this.lull = lull;
        this.clock = clock;
        this.loop = loop;
        this.telemetry = telemetry;
        retries = new RetryQueue(loop, telemetry);
    }

    /** One for another loop of this node, with a queue of its own. A user whom either has noted is known to both. */
    public SearchIndexer forLoop(Loop other, Fences itsFences, Supplier<CompletableFuture<Void>> itsLull) {
        return new SearchIndexer(index, directory, itsFences, itsLull, clock, other, telemetry, noted);
    }

    /** For a user who has connected or pinged. If the queue is full, the next time that they do makes up for it. */
    public void seen(UserId user) {
        if (!isNoted(user)) {
            enqueue(user);
        }
    }

    /** For a user who has been given a friend. If the queue is full, a backfill makes up for it. */
    void stored(UserId user) {
        if (!isNoted(user)) {
            profileChanged(user);
        }
    }

    void profileChanged(UserId user) {
        if (!enqueue(user)) {
            noted.invalidate(user);
            backfillOwed = true;
        }
    }

    /** Stops pausing between batches, and completes when nobody is waiting. For a process that is about to end. */
    public CompletableFuture<Void> flush() {
        hurrying = true;
        return emptied;
    }

    /** Indexes users who were known at a time, through any outage. One whom the store rejects is counted and left. */
    CompletableFuture<Void> indexAll(Map<UserId, Instant> users) {
        FailureCounter failures = telemetry.failures(BackgroundWork.SEARCH_UPKEEP);
        return loop.on(lull.get())
                .thenCompose(quiet -> Futures.every(users.entrySet().stream()
                        .map(user -> failures.tolerate(retries.run(() -> update(user.getKey(), user.getValue()))))
                        .toList()));
    }

    private boolean isNoted(UserId user) {
        Instant at = noted.getIfPresent(user);
        return at != null && !fences.isErasedSince(user, at);
    }

    private boolean enqueue(UserId user) {
        if (waiting.size() >= CAPACITY && !waiting.containsKey(user)) {
            telemetry.count(Count.INDEXINGS_REFUSED);
            return false;
        } else if (!fences.isClosed(user)) {
            Instant now = clock.now();
            waiting.put(user, now);
            noted.put(user, now);
            if (emptied.isDone()) {
                emptied = new CompletableFuture<>();
                loop.schedule(BETWEEN_BATCHES, this::next);
            }
        }
        return true;
    }

    private void next() {
        Map<UserId, Instant> batch = new LinkedHashMap<>();
        waiting.entrySet().stream().limit(BATCH).forEach(user -> batch.put(user.getKey(), user.getValue()));
        batch.keySet().forEach(waiting::remove);
        Futures.onSuccess(loop.on(indexAll(batch).thenCompose(indexed -> requestOwedBackfill())), done -> {
            if (waiting.isEmpty()) {
                emptied.complete(null);
            } else {
                loop.schedule(hurrying ? Duration.ZERO : BETWEEN_BATCHES, this::next);
            }
        });
    }

    private CompletableFuture<Void> requestOwedBackfill() {
        if (!backfillOwed) {
            return Futures.done();
        }
        backfillOwed = false;
        return requestBackfill();
    }

    CompletableFuture<Void> requestBackfill() {
        return telemetry
                .failures(BackgroundWork.SEARCH_UPKEEP)
                .tolerate(retries.run(() -> index.requestBackfill(Clock.micros(clock.now()))));
    }

    /** After a write it looks again, since another node may have indexed a newer name that this write has undone. */
    private CompletableFuture<Void> update(UserId user, Instant knownAt) {
        return loop.on(index.termsOf(user)
                        .thenCompose(has -> directory
                                .profile(user)
                                .thenApply(profile -> new Difference(has, SearchTerms.of(user, profile.name())))))
                .thenCompose(terms -> terms.has().equals(terms.wanted()) || fences.isErasedSince(user, knownAt)
                        ? Futures.done()
                        : fences.guardLate(user, knownAt, () -> index.change(user, terms.added(), terms.removed()))
                                .thenCompose(written -> {
                                    telemetry.count(Count.USERS_INDEXED);
                                    return lookAgain(user, terms.wanted());
                                }));
    }

    private CompletableFuture<Void> lookAgain(UserId user, Set<String> written) {
        return loop.on(directory.profile(user)).thenAccept(profile -> {
            if (!SearchTerms.of(user, profile.name()).equals(written)) {
                profileChanged(user);
            }
        });
    }

    private record Difference(Set<String> has, Set<String> wanted) {
        Set<String> added() {
            return without(wanted, has);
        }

        Set<String> removed() {
            return without(has, wanted);
        }

        private static Set<String> without(Set<String> all, Set<String> some) {
            Set<String> rest = new TreeSet<>(all);
            rest.removeAll(some);
            return rest;
        }
    }
}
