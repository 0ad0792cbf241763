package dev.muster.core.fleet;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.NodeId;
import dev.muster.core.shard.Scheduler;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One node's membership of the fleet. About once a second it <b>beats</b>: it writes to the registry that it is alive,
 * and reads back the list of members. It runs on the node's main loop, and hands each list to the workers' {@link LoopContext}s.
 */
@LoopConfined
public final class Membership {
    private static final Duration LONGEST_PERIOD = ofSeconds(1);
    private static final int BEATS_PER_LEASE = 8;

    /** What the rest of the node is told, on its loop. */
    public interface Listener {
        /** False while a part of the node is stuck. The node then stays silent, so that the others reap it. */
        default boolean isWorking() {
            return true;
        }

        void membersUpdated(MemberList memberList);

        /** A shard answers again after it was away, emptied, rolled back or failed over. */
        void shardRecovered(StoreIncident incident);

        /** This node was silent for so long that another may have begun to reap it. */
        void suspectedDead();

        /** A node has gone, perhaps before it published a change. */
        void nodeEnded();

        void drainRequested();
    }

    private final NodeId self;
    private final NodeTraits traits;
    private final Registry registry;
    private final Loop loop;
    private final Duration fleetLease;
    private final Duration presenceLease;
    private final Listener listener;
    private final FailureCounter failedBeats;
    private final FailureCounter recoveryFailures;
    private final StoreClock clock;
    private final ShardMap shards;
    private final Telemetry telemetry;
    private final Member terms;
    private final LoopContext context;
    private final CopyOnWriteArrayList<LoopContext> workers = new CopyOnWriteArrayList<>();
    private final StoreMonitor monitor;
    private final DoubtLocks doubtLocks;
    private final SilenceCheck silence;
    private final Departures departures = new Departures();

    private final SingleFlight<Void> beat;

    private Loop.Timer timer = Loop.Timer.NONE;
    private CompletableFuture<?> lastBeat = Futures.done();
    private long membersReadNanos;
    private @Nullable MemberList firstMemberList;
    private boolean joinedInDoubt;
    private boolean stopped;

    public Membership(
            NodeId self,
            NodeTraits traits,
            Registry registry,
            ShardMap shards,
            LossMarker marker,
            Loop loop,
            Duration fleetLease,
            Duration presenceLease,
            Telemetry telemetry,
            Listener listener) {
        this.self = self;
        this.traits = traits;
        this.registry = registry;
        this.loop = loop;
        this.fleetLease = fleetLease;
        this.presenceLease = presenceLease;
        this.listener = listener;
        clock = new StoreClock(loop.clock());
        this.shards = shards;
        this.telemetry = telemetry;
        terms = new Member(self, clock.now(), fleetLease, presenceLease, false);
        LossMarker timed = new TimedMarker(marker, shards, loop.clock(), telemetry.timings());
        context = new LoopContext(terms, clock, shards, timed, loop, true, telemetry, this::shardRecovered);
        monitor = context.store();
        doubtLocks = new DoubtLocks(self, registry, shards, monitor, loop, fleetLease);
        recoveryFailures = telemetry.failures(BackgroundWork.RECOVERY);
        silence = new SilenceCheck(registry, monitor, clock, loop, telemetry, listener::suspectedDead);
        failedBeats = telemetry.failures(BackgroundWork.NODE_BEAT);
        beat = new SingleFlight<>(loop, this::beat, failedBeats);
    }

    /** That of the node's main loop. */
    public LoopContext context() {
        return context;
    }

    /** Makes the context of a worker that has a loop of its own. Call it before {@link #start}. */
    public LoopContext addWorker(
            ShardMap itsShards, LossMarker marker, Loop itsLoop, Consumer<StoreIncident> onRecovered) {
        int number = workers.size();
        LoopContext worker = new LoopContext(terms, clock, itsShards, marker, itsLoop, false, telemetry, incident -> {
            // It may be the first of the node's loops to get through, and is about to take leases.
            boolean wasCutOff = workers.get(number).store().wasCutOffWithin(period());
            loop.execute(() -> beatIfCutOff(wasCutOff));
            onRecovered.accept(incident);
        });
        workers.add(worker);
        return worker;
    }

    public CompletableFuture<Void> start() {
        return CompletableFuture.allOf(monitor.start(), loop.on(Futures.each(workers, this::startChecking)))
                .thenCompose(placed -> doubtLocks.shareDoubts())
                .thenCompose(asked -> beat.run())
                .thenRun(() -> timer = loop.every(period(), this::tick))
                .thenCompose(beating ->
                        loop.on(Futures.each(workers, worker -> worker.loop().call(Futures::done))))
                .thenRun(() -> {});
    }

    private CompletableFuture<Void> startChecking(LoopContext worker) {
        return worker.loop().call(() -> {
            worker.loop().every(period(), worker.store()::tickSome);
            return worker.store().start();
        });
    }

    /** Stops beating, and marks the node as gone so that a survivor can reap it without waiting. */
    public CompletableFuture<Void> leave() {
        timer.cancel();
        return failedBeats
                .tolerate(beat.run())
                .thenRun(() -> stopped = true)
                .thenCompose(silent -> registry.leave(self));
    }

    public NodeId self() {
        return self;
    }

    public Duration fleetLease() {
        return fleetLease;
    }

    /** The live store's clock. */
    public Clock clock() {
        return clock;
    }

    public ShardMap shards() {
        return shards;
    }

    public StoreMonitor store() {
        return monitor;
    }

    public Scheduler scheduler() {
        return context.scheduler();
    }

    /** Whether this node has seen a slot's shard lose writes since a time by the store's clock. */
    public boolean hasSeenLossSince(int slot, Instant time) {
        return monitor.of(slot).hasLostWritesWithin(Duration.between(time, clock.now()));
    }

    /** As of the last beat that was answered. */
    public MemberList memberList() {
        return context.memberList();
    }

    /** The answer to its first beat: the fleet as it found it. */
    public MemberList firstMemberList() {
        return requireNonNull(firstMemberList);
    }

    /** Completes at once if the member list is recent. Otherwise, as after a long pause, it waits for a fresh beat. */
    public CompletableFuture<Void> whenCurrent() {
        return clock.nanos() - membersReadNanos < 2 * period().toNanos() ? Futures.done() : beat.run();
    }

    /** Until the node has joined, its {@link #clock} is only the machine's own, and must not be used for timestamps. */
    public boolean hasJoined() {
        return context.hasJoined();
    }

    /** The time between beats. */
    public Duration period() {
        return Collections.min(List.of(
                LONGEST_PERIOD, fleetLease.dividedBy(BEATS_PER_LEASE), presenceLease.dividedBy(BEATS_PER_LEASE)));
    }

    /** It waits only for the store's answer to the last beat, not for the loop to take it, so no backlog delays a beat. */
    private void tick() {
        if (lastBeat.isDone() && listener.isWorking()) {
            failedBeats.watch(beat());
        }
        monitor.tick();
        List<Integer> untrusted = monitor.untrustedSlots();
        workers.forEach(worker -> worker.loop().execute(() -> worker.store().suspect(untrusted)));
        recoveryFailures.watch(doubtLocks.holdForShardsAway());
    }

    /**
     * A node may have been forgotten while it could not beat, and then nobody would reap what it writes. So it beats first,
     * even if it is back from being cut off and has yet to hear from the registry's shard. The lock comes before that, since a
     * node that joins takes a beat as a sign that all is well.
     */
    private boolean beatIfCutOff(boolean wasCutOff) {
        boolean due = wasCutOff && hasJoined() && monitor.registry().problem().isPresent();
        if (due) {
            shards.breaker().halfOpenFor(() -> {
                recoveryFailures.watch(doubtLocks.holdWhileRestoring());
                failedBeats.watch(beat());
            });
        }
        return due;
    }

    private void shardRecovered(StoreIncident incident) {
        if (!beatIfCutOff(monitor.wasCutOffWithin(period()))) {
            recoveryFailures.watch(doubtLocks.holdWhileRestoring());
            if (hasJoined() && incident.shard().holds(shards.registrySlot())) {
                beat.request();
            }
        }
        listener.shardRecovered(incident);
    }

    private CompletableFuture<Void> beat() {
        if (stopped) {
            return Futures.done();
        }

        long asked = clock.nanos();
        CompletableFuture<Registry.Beat> call = registry.beat(self, traits, fleetLease, presenceLease, memberList());
        lastBeat = call;
        return loop.on(call.whenComplete((answer, failure) -> {
                    if (failure == null) {
                        clock.observe(answer.memberList().at(), asked, clock.nanos());
                    }
                }))
                .whenComplete((answer, failure) -> {
                    if (failure != null && hasJoined() && !stopped) {
                        silence.afterFailedBeat();
                    }
                })
                .thenAccept(answer -> {
                    membersReadNanos = asked;
                    answered(answer);
                });
    }

    private void answered(Registry.Beat answer) {
        MemberList before = memberList();
        MemberList memberList = answer.memberList();
        firstMemberList = requireNonNullElse(firstMemberList, memberList);
        context.setMemberList(memberList);
        doubtIfJoinedAfterOutage(before, memberList);
        Map<Integer, Long> doubts = monitor.doubts();
        // Together, so that no worker serves anybody before it has the doubts of a node that has just joined.
        workers.forEach(worker -> worker.loop().execute(() -> {
            worker.store().share(doubts);
            worker.setMemberList(memberList);
        }));
        before.member(self).ifPresent(was -> silence.afterBeat(was, before, answer));
        if (departures.anyUnclean(memberList, !monitor.isRegistryUntrusted())) {
            listener.nodeEnded();
        }
        if (answer.drainRequested()) {
            listener.drainRequested();
        }
        listener.membersUpdated(memberList);
    }

    /**
     * A node that joins just after an outage did not see it. It finds the other nodes silent and their leases expired,
     * which looks like mass death. So it doubts the store long enough for them to reconnect and, if one does, long
     * enough for all to restore. A silent member with this node's own name is its previous run, and is not waited for.
     */
    private void doubtIfJoinedAfterOutage(MemberList before, MemberList memberList) {
        if (before.isEmpty()) {
            if (memberList.suspects().stream()
                    .anyMatch(member -> !member.left() && !member.id().name().equals(self.name()))) {
                joinedInDoubt = true;
                monitor.doubtUntilOthersReconnect();
            }
        } else if (joinedInDoubt && monitor.isRegistryUntrusted() && hasAnyReturned(before, memberList)) {
            monitor.doubtFor(fleetLease);
        } else if (monitor.isRegistryUntrusted() && hasAnyReturned(before, memberList)) {
            monitor.registry().doubtFor(fleetLease);
        }
        joinedInDoubt &= monitor.isRegistryUntrusted();
    }

    private static boolean hasAnyReturned(MemberList before, MemberList memberList) {
        return before.suspects().stream()
                .anyMatch(was -> memberList
                        .member(was.id())
                        .filter(now -> !now.isSuspectAt(memberList.at()))
                        .isPresent());
    }
}
