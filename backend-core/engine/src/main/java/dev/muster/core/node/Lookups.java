package dev.muster.core.node;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.people.SearchBackfill;
import dev.muster.core.people.SearchIndex;
import dev.muster.core.people.SearchIndexer;
import dev.muster.core.presence.SessionStore;
import dev.muster.core.store.DurableStore;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.threads.NotificationLog;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/** What a node writes only so that operators can look it up: the search index, sessions, and the webhook's outcomes. */
@LoopConfined
final class Lookups {
    private static final Duration EXPIRE_EVERY = ofMinutes(1);
    static final Duration LAST_WRITES_WITHIN = ofSeconds(2);

    /** For riders and the backfill. Each worker has its own for the users that it meets. */
    final SearchIndexer indexer;

    private final Duration sessionsKept;
    final NotificationLog notifications;
    private final SearchBackfill backfill;
    private final DurableStore durable;
    private final Clock clock;
    private final Loop loop;
    private final FailureCounter failedExpiries;
    private boolean besideOlderNodes;

    Lookups(Stores stores, Fences fences, LoopContext context, Settings settings, Loop loop, Telemetry telemetry) {
        this.loop = loop;
        durable = stores.durable();
        clock = context.clock();
        failedExpiries = telemetry.failures(BackgroundWork.HISTORY_EXPIRY);
        indexer = new SearchIndexer(
                durable.searchIndex(), durable.directory(), fences, context.scheduler()::lull, clock, loop, telemetry);
        backfill = new SearchBackfill(
                durable.searchIndex(),
                indexer,
                time -> stores.live().registry().claim("search-backfill", context.self(), time),
                clock,
                loop,
                telemetry);
        sessionsKept = settings.history;
        notifications = new NotificationLog(durable.notifications(), fences, clock, settings.history, loop, telemetry);
    }

    /** What was kept while history was on must still expire after it is turned off. */
    void start() {
        backfill.start();
        loop.every(EXPIRE_EVERY, () -> {
            failedExpiries.watch(durable.sessions().expire(clock.now()));
            failedExpiries.watch(durable.notifications().expire(clock.now()));
            Futures.detach(raiseHorizon());
        });
        Futures.detach(raiseHorizon());
    }

    void membersUpdated(MemberList memberList) {
        boolean older = !memberList.allHave(Capability.SEARCH_INDEX);
        backfill.setEveryNodeIndexes(!older);
        if (besideOlderNodes && !older) {
            Futures.detach(raiseHorizon());
        }
        besideOlderNodes = older;
    }

    /** Gives the index a moment to take the users who are waiting. */
    CompletableFuture<Void> stop() {
        backfill.stop();
        return loop.doneOrAfter(CompletableFuture.allOf(indexer.flush(), raiseHorizon()), LAST_WRITES_WITHIN);
    }

    /**
     * Says how far back this node's sessions go, which with history off is not at all. So after history is turned on or
     * lengthened, the time before does not read as "not connected". The first release keeps no sessions and no horizon:
     * users who were seen before there was one were seen by that.
     */
    private CompletableFuture<Void> raiseHorizon() {
        SessionStore store = durable.sessions();
        Instant now = clock.now();
        boolean older = besideOlderNodes;
        return failedExpiries.tolerate(store.horizon()
                .thenCompose(known -> known.isPresent() || older ? completedFuture(older) : hasSeenAnybody())
                .thenCompose(unrecorded -> store.raiseHorizon(unrecorded ? now : now.minus(sessionsKept))));
    }

    private CompletableFuture<Boolean> hasSeenAnybody() {
        return durable.searchIndex()
                .usersIn(SearchIndex.Source.LAST_SEEN, SearchIndex.START, 1)
                .thenApply(first -> !first.items().isEmpty());
    }
}
