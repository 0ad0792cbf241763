package dev.muster.core.riders;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.Shard;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The background work for riders. The lanes are divided among the living nodes by their order in the member list, and
 * each node tidies its lanes and saves their pings. The first node also restores emptied lanes, and folds old pings
 * into totals. Two nodes can safely do the same job at once, so nodes that disagree about the list only repeat work.
 */
@LoopConfined
final class RiderMaintenance {
    private static final Logger LOG = LoggerFactory.getLogger(RiderMaintenance.class);
    private static final Duration EVERY = ofSeconds(1);
    private static final Duration FIRST_FOLD_AFTER = ofMinutes(1);
    private static final Duration FOLD_EVERY = ofHours(6);
    private static final int PAGE = 1_000;
    private static final int FOLDED_AT_ONCE = 16;

    private final Riders.Ports ports;
    private final List<LateFixes> queues;
    private final RiderAnnouncer announcer;
    private final Membership membership;
    private final Fences fences;
    private final Loop loop;
    private final FailureCounter failures;
    private final RiderSettings settings;
    private final List<SingleFlight<Void>> rounds;
    private final SingleFlight<Void> restore;
    private final SingleFlight<Void> fold;
    /** The lanes to restore. Every node keeps them, not only the first, in case the first dies before it has done so. */
    private final Set<Integer> owed = new TreeSet<>();

    private long foldDueNanos;

    RiderMaintenance(RiderContext context, List<LateFixes> queues) {
        this.queues = queues;
        failures = context.telemetry().failures(BackgroundWork.RIDER_UPKEEP);
        ports = context.ports();
        membership = context.membership();
        fences = context.fences();
        loop = context.loop();
        settings = context.settings();
        announcer = new RiderAnnouncer(context);
        rounds = IntStream.range(0, RiderLane.COUNT)
                .mapToObj(lane -> new SingleFlight<>(loop, () -> round(lane), failures))
                .toList();
        restore = new SingleFlight<>(loop, this::restore);
        fold = new SingleFlight<>(loop, this::fold);
        foldDueNanos = loop.clock().nanos() + FIRST_FOLD_AFTER.toNanos();
    }

    /** Completes when lanes that were empty have been restored, or that has failed and is left for later. */
    CompletableFuture<Void> start() {
        loop.every(EVERY, this::tick);
        return Futures.each(
                        IntStream.range(0, RiderLane.COUNT).boxed().toList(),
                        lane -> failures.tolerate(loop.on(ports.lanes()
                                        .all()
                                        .get(lane)
                                        .summary(membership.clock().now(), 0))
                                .thenAccept(summary -> oweUnlessWhole(lane, summary))))
                .thenComposeAsync(asked -> restore.run(), loop);
    }

    /** A lost ping may have been on its way to the durable store, so the lanes are restored again when it has had time to land. */
    void lostWrites(Shard shard) {
        List<Integer> lanes = IntStream.range(0, RiderLane.COUNT)
                .filter(lane -> shard.holds(membership.shards().slotOfLane(lane)))
                .boxed()
                .toList();
        owed.addAll(lanes);
        loop.schedule(membership.fleetLease(), () -> owed.addAll(lanes));
    }

    private void oweUnlessWhole(int lane, RiderLane.Summary summary) {
        if (!summary.whole() && !restore.isRunning()) {
            owed.add(lane);
        }
    }

    private void tick() {
        List<NodeId> living = membership.memberList().living();
        int place = living.indexOf(membership.self());
        for (int lane = place; lane >= 0 && lane < RiderLane.COUNT; lane += living.size()) {
            rounds.get(lane).requestIfIdle();
        }
        if (place == 0 && !owed.isEmpty()) {
            restore.requestIfIdle();
        }
        if (place == 0 && loop.clock().nanos() - foldDueNanos >= 0) {
            foldDueNanos = loop.clock().nanos() + FOLD_EVERY.toNanos();
            fold.requestIfIdle();
        }
    }

    private CompletableFuture<Void> round(int lane) {
        return loop.on(ports.lanes().all().get(lane).tidy(membership.clock().now()))
                .thenCompose(tidied -> {
                    tidied.lapsed().forEach(announcer::lapsed);
                    RiderLane.Summary summary = tidied.summary();
                    oweUnlessWhole(lane, summary);
                    return summary.unsaved() == 0
                            ? Futures.done()
                            : queues.get(lane).flush();
                });
    }

    /**
     * Puts tags and recent pings back from the durable store. Older pings are skipped: they cannot decide whether a rider is
     * online now.
     */
    private CompletableFuture<Void> restore() {
        Set<Integer> lanes = owed.stream()
                .filter(lane -> !membership
                        .shards()
                        .breaker()
                        .isOpen(membership.shards().slotOfLane(lane)))
                .collect(Collectors.toCollection(TreeSet::new));
        if (lanes.isEmpty()) {
            return Futures.done();
        }
        owed.removeAll(lanes);
        Instant since = membership.clock().now().minus(settings.onlineFor());
        return eachPage(
                        ports.store()::tags,
                        Tags.OfRider::rider,
                        null,
                        page -> toLanes(
                                lanes,
                                page.stream()
                                        .filter(tags ->
                                                !fences.isErasedSince(tags.rider(), Clock.ofMicros(tags.version()))),
                                Tags.OfRider::rider,
                                RiderLane::setTags))
                .thenCompose(tagged -> eachPage(
                        ports.store()::riders,
                        Ping::rider,
                        null,
                        page -> toLanes(
                                lanes,
                                page.stream()
                                        .filter(ping -> ping.at().isAfter(since)
                                                && !fences.isErasedSince(ping.rider(), ping.at())),
                                Ping::rider,
                                RiderLane::restore)))
                .thenCompose(restored -> Futures.each(
                        lanes, lane -> ports.lanes().all().get(lane).markWhole()))
                .handleAsync(
                        (marked, failure) -> {
                            if (failure != null) {
                                failures.accept(failure);
                                owed.addAll(RetryPolicy.mayPass(failure) ? lanes : Set.of());
                            }
                            return null;
                        },
                        loop);
    }

    private <T> CompletableFuture<?> toLanes(
            Set<Integer> lanes,
            Stream<T> rows,
            Function<T, UserId> rider,
            BiFunction<RiderLane, List<T>, CompletableFuture<Void>> write) {
        return Futures.each(
                rows.filter(row -> lanes.contains(RiderLane.of(rider.apply(row))))
                        .collect(Collectors.groupingBy(row -> RiderLane.of(rider.apply(row))))
                        .entrySet(),
                some -> fences.guard(
                        some.getValue().stream().map(rider).toList(),
                        () -> write.apply(ports.lanes().all().get(some.getKey()), some.getValue())));
    }

    /**
     * The queues are saved first, so that no ping is folded while the next one, which ends its period, is still queued.
     */
    private CompletableFuture<Void> fold() {
        ActiveTimeLedger ledger = new ActiveTimeLedger(ports.store(), settings.zone());
        Instant before = membership.clock().now().minus(settings.keep());
        Instant settled = membership.clock().now().minus(settings.fixAge());
        return Futures.each(queues, LateFixes::flush)
                .thenCompose(drained -> eachPage(
                        ports.store()::riders,
                        Ping::rider,
                        null,
                        page -> Futures.inBatches(
                                page,
                                FOLDED_AT_ONCE,
                                ping -> fences.isClosed(ping.rider())
                                        ? Futures.done()
                                        : fences.guard(
                                                List.of(ping.rider()),
                                                () -> ledger.fold(ping.rider(), before, settled)))))
                .exceptionally(failure -> {
                    LOG.warn("Old pings stay until the next try: {}", Futures.message(failure));
                    return null;
                });
    }

    private <T> CompletableFuture<Void> eachPage(
            BiFunction<@Nullable UserId, Integer, CompletableFuture<List<T>>> read,
            Function<T, UserId> rider,
            @Nullable UserId after,
            Function<List<T>, CompletableFuture<?>> work) {
        return loop.on(read.apply(after, PAGE))
                .thenCompose(page -> work.apply(page)
                        .thenCompose(done -> page.size() < PAGE
                                ? Futures.done()
                                : eachPage(read, rider, rider.apply(page.get(PAGE - 1)), work)));
    }
}
