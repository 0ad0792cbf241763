package dev.muster.core.people;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Page;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Indexes the users who were stored by something that did not index them: the first release, or an import too large
 * for the {@link SearchIndexer}'s queue. One node at a time walks the tables, and saves its place after each page, so
 * another can go on from there. A request that comes during a walk is answered by a further walk.
 */
@LoopConfined
public final class SearchBackfill {
    private static final int PAGE = 200;
    private static final Duration BETWEEN_PAGES = ofMillis(200);
    private static final Duration LOOKS_EVERY = ofSeconds(10);

    private final SearchIndex index;
    private final SearchIndexer indexer;
    private final Function<Duration, CompletableFuture<Boolean>> lock;
    private final Clock clock;
    private final Loop loop;
    private final SingleFlight<Void> walk;
    private boolean besideOlderNodes;
    private boolean stopped;

    /** {@code lock} takes or keeps the fleet's lock on this work for a time. */
    public SearchBackfill(
            SearchIndex index,
            SearchIndexer indexer,
            Function<Duration, CompletableFuture<Boolean>> lock,
            Clock clock,
            Loop loop,
            Telemetry telemetry) {
        this.index = index;
        this.indexer = indexer;
        this.lock = lock;
        this.clock = clock;
        this.loop = loop;
        walk = new SingleFlight<>(loop, this::step, telemetry.failures(BackgroundWork.SEARCH_UPKEEP));
    }

    public void start() {
        walk.request();
        loop.every(LOOKS_EVERY, walk::requestIfIdle);
    }

    public void stop() {
        stopped = true;
    }

    /** What an older node has stored since the last walk is in no index, so its leaving calls for another. */
    public void setEveryNodeIndexes(boolean every) {
        if (every && besideOlderNodes) {
            Futures.onSuccess(indexer.requestBackfill(), requested -> walk.request());
        }
        besideOlderNodes = !every;
    }

    private CompletableFuture<Void> step() {
        return stopped
                ? Futures.done()
                : loop.on(index.backfill())
                        .thenCompose(backfill -> backfill.isDone()
                                ? Futures.done()
                                : loop.on(lock.apply(LOOKS_EVERY))
                                        .thenCompose(own -> own ? page(backfill) : Futures.done()));
    }

    private CompletableFuture<Void> page(SearchIndex.Backfill backfill) {
        SearchIndex.Progress at = backfill.progress().source() == null
                ? new SearchIndex.Progress(backfill.requested(), SearchIndex.Source.PROFILES, SearchIndex.START)
                : backfill.progress();
        Instant readAt = clock.now();
        return loop.on(index.usersIn(requireNonNull(at.source()), at.cursor(), PAGE))
                .thenCompose(page -> {
                    Map<UserId, Instant> users = new LinkedHashMap<>();
                    page.items().forEach(user -> users.put(user, readAt));
                    return loop.on(indexer.indexAll(users).thenCompose(indexed -> index.saveProgress(after(at, page))))
                            .thenCompose(saved -> page.next() == null ? Futures.done() : loop.after(BETWEEN_PAGES));
                })
                .thenRun(walk::request);
    }

    private static SearchIndex.Progress after(SearchIndex.Progress at, Page<UserId> page) {
        if (page.next() != null) {
            return new SearchIndex.Progress(at.request(), at.source(), page.next());
        }
        return new SearchIndex.Progress(
                at.request(), requireNonNull(at.source()).next(), SearchIndex.START);
    }
}
