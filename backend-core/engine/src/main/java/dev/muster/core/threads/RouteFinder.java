package dev.muster.core.threads;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.Scheduler;
import dev.muster.core.shard.ShardQueues;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** Finds the nodes that hold some users, shard by shard, so that a shard that is away delays only its own. */
@LoopConfined
final class RouteFinder {
    private static final int AT_ONCE = 64;

    /** How long the shards that have answered wait for the others, so that a node usually gets one publish. */
    private static final Duration PATIENCE = ofMillis(250);

    private final RouteLookup routes;
    private final Scheduler scheduler;
    private final Loop loop;
    private final FailureCounter failures;

    RouteFinder(RouteLookup routes, Scheduler scheduler, Loop loop, Telemetry telemetry) {
        this.routes = routes;
        this.scheduler = scheduler;
        this.loop = loop;
        failures = telemetry.failures(BackgroundWork.QUEUED_JOB);
    }

    /**
     * Hands over every user's nodes, on the loop: usually all at once, and later for a shard that is slow or away. The
     * result completes after the first of those, and never fails.
     */
    CompletableFuture<Void> find(
            Collection<UserId> users, ShardQueues queues, Consumer<Map<UserId, Set<NodeId>>> found) {
        List<CompletableFuture<Map<UserId, Set<NodeId>>>> parts =
                scheduler.byShard(users, user -> user).values().stream()
                        .map(some -> queues.of(some.get(0)).run(() -> lookUp(some)))
                        .toList();
        return loop.doneOrAfter(Futures.every(parts), PATIENCE).thenRun(() -> {
            Map<UserId, Set<NodeId>> inTime = new TreeMap<>();
            parts.forEach(part -> Futures.when(part, part.isDone() ? inTime::putAll : found, failures));
            found.accept(inTime);
        });
    }

    private CompletableFuture<Map<UserId, Set<NodeId>>> lookUp(List<UserId> users) {
        Map<UserId, Set<NodeId>> where = new ConcurrentSkipListMap<>();
        return Futures.inBatches(
                        users,
                        AT_ONCE,
                        user -> routes.of(user)
                                .thenAccept(nodes -> where.put(user, nodes))
                                .exceptionallyCompose(failure ->
                                        RetryPolicy.mayPass(failure) ? failedFuture(failure) : Futures.done()))
                .thenApply(all -> where);
    }
}
