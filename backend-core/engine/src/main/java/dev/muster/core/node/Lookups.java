package dev.muster.core.node;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.people.SearchBackfill;
import dev.muster.core.people.SearchIndexer;
import dev.muster.core.presence.SessionHistory;
import dev.muster.core.store.DurableStore;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.threads.NotificationLog;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** What a node writes only so that operators can look it up: the search index, sessions, and the webhook's outcomes. */
@LoopConfined
final class Lookups {
    private static final Duration EXPIRE_EVERY = ofMinutes(1);
    private static final Duration LAST_WRITES_WITHIN = ofSeconds(2);

    final SearchIndexer indexer;
    final SessionHistory sessions;
    final NotificationLog notifications;
    private final SearchBackfill backfill;
    private final DurableStore durable;
    private final Clock clock;
    private final Loop loop;
    private final FailureCounter failedExpiries;

    Lookups(Stores stores, Fences fences, Membership membership, Settings settings, Loop loop, Telemetry telemetry) {
        this.loop = loop;
        durable = stores.durable();
        clock = membership.clock();
        failedExpiries = telemetry.failures(BackgroundWork.HISTORY_EXPIRY);
        indexer = new SearchIndexer(durable.searchIndex(), durable.directory(), fences, clock, loop, telemetry);
        backfill = new SearchBackfill(
                durable.searchIndex(),
                indexer,
                time -> stores.live().registry().claim("search-backfill", membership.self(), time),
                clock,
                loop,
                telemetry);
        sessions = new SessionHistory(durable.sessions(), fences, clock, settings.history);
        notifications = new NotificationLog(durable.notifications(), fences, clock, settings.history, loop, telemetry);
    }

    /** What was kept while history was on must still expire after it is turned off. */
    void start() {
        backfill.start();
        loop.every(EXPIRE_EVERY, () -> {
            failedExpiries.watch(durable.sessions().expire(clock.now()));
            failedExpiries.watch(durable.notifications().expire(clock.now()));
        });
    }

    void membersUpdated(MemberList memberList) {
        backfill.setEveryNodeIndexes(memberList.allHave(Capability.SEARCH_INDEX));
    }

    /** Gives the index a moment to take the users who are waiting. */
    CompletableFuture<Void> stop() {
        backfill.stop();
        return loop.doneOrAfter(indexer.flush(), LAST_WRITES_WITHIN);
    }
}
