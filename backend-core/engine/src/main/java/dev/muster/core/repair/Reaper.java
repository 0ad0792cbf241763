package dev.muster.core.repair;

import static java.time.Duration.ofSeconds;

import dev.muster.core.bus.Topic;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.ReportStore;
import dev.muster.core.fleet.RosterId;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.model.NodeId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the member list for nodes that have gone silent, and starts a {@link ReapJob} for each one that no other node
 * is reaping.
 */
@LoopConfined
public final class Reaper {
    private static final Logger LOG = LoggerFactory.getLogger(Reaper.class);
    /** How long the lock on a reaping lasts. If the reaping node dies too, another takes over after this long. */
    private static final Duration JOB_LEASE = ofSeconds(3);

    private static final Topic<Member> JOINED = new Topic<>("joined", Member.class);

    private final Membership membership;
    private final TypedBus bus;
    private final AccountRepairer repairer;
    private final RosterStore rosters;
    private final ReportStore reports;
    private final Registry registry;
    private final Loop loop;
    private final FailureCounter failures;
    private final RetryQueue retries;
    private final Telemetry telemetry;
    private final Map<NodeId, ReapJob> jobs = new LinkedHashMap<>();
    private final LostMembers missing = new LostMembers();
    private final Runnable onRosterLost;
    private final Consumer<Member> onReaped;

    /** The silent nodes whose roster has been reported lost since the last loss of writes. */
    private final Set<Member> withoutRoster = new HashSet<>();

    private List<Member> candidates = List.of();
    private Instant listedAt = Instant.EPOCH;
    private boolean stopped;

    /** {@code onRosterLost} is told when a silent node cannot be reaped in full, so that only a sweep will find its users. */
    public Reaper(
            Membership membership,
            AccountRepairer repairer,
            RosterStore rosters,
            ReportStore reports,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            Runnable onRosterLost,
            Consumer<Member> onReaped) {
        this.onRosterLost = onRosterLost;
        this.onReaped = onReaped;
        this.membership = membership;
        this.repairer = repairer;
        this.rosters = rosters;
        this.reports = reports;
        registry = reports.registry();
        this.bus = bus;
        this.loop = loop;
        this.telemetry = telemetry;
        failures = telemetry.failures(BackgroundWork.REAPING);
        retries = new RetryQueue(loop, telemetry);
    }

    /**
     * Tells the others of this node, in case the registry loses it before they have read it. If some of them are silent, the
     * registry may just have come back, with nobody left to see it.
     */
    public CompletableFuture<Void> start() {
        MemberList joined = membership.memberList();
        joined.member(membership.self()).ifPresent(self -> bus.send(JOINED, self));
        if (joined.suspects().stream().anyMatch(member -> !member.left())) {
            registryRecovered();
        }
        return bus.subscribe(JOINED, missing::heardOf);
    }

    /** The loss may have undone what each job has done so far, so every job starts again. */
    public void lostWrites() {
        withoutRoster.clear();
        missing.suspectRecentOnes();
        List.copyOf(jobs.keySet()).forEach(this::cancel);
    }

    /** A node that had been forgotten may have come back while the registry was away, and died before it could say so. */
    public void registryRecovered() {
        retries.add(() -> loop.on(registry.forgotten())
                .thenAccept(forgotten -> forgotten.members().forEach(missing::suspectAgain)));
    }

    public void membersUpdated(MemberList latest) {
        candidates = missing.candidatesIn(latest);
        listedAt = latest.at();
        for (ReapJob job : List.copyOf(jobs.values())) {
            if (!candidates.contains(job.member())) {
                cancel(job.member().id());
            }
        }
        withoutRoster.retainAll(candidates);
        for (Member member : candidates) {
            if (!stopped && !member.id().equals(membership.self()) && isSuspect(member)) {
                if (mayHaveLostItsRoster(member) && withoutRoster.add(member)) {
                    onRosterLost.run();
                }
                loop.when(
                        registry.claim(lockOn(member), membership.self(), JOB_LEASE),
                        own -> claimed(member, own),
                        failures);
            }
        }
    }

    public void stop() {
        stopped = true;
        List.copyOf(jobs.keySet()).forEach(this::cancel);
    }

    /** A node that doubts the registry can only note last heartbeats, so it must not keep one that can reap from doing so. */
    private String lockOn(Member member) {
        return (membership.store().isRegistryUntrusted() ? "reap-in-doubt:" : "reap:") + member.id();
    }

    /** When the registry comes back, every node is silent. Silence counts from then. */
    private boolean isSuspect(Member member) {
        return member.left()
                || (member.isSuspectAt(listedAt)
                        && !membership.store().hasRegistryRecoveredWithin(member.suspectAfter()));
    }

    /** A node notices a loss, and restores its roster, well within its lease. */
    private boolean mayHaveLostItsRoster(Member member) {
        return RosterId.allOf(member.id()).stream()
                .anyMatch(roster -> membership.hasSeenLossSince(
                        roster.slotIn(membership.shards()), member.lastBeat().minus(member.fleetLease())));
    }

    private void claimed(Member member, boolean own) {
        if (!own || stopped || !candidates.contains(member)) {
            cancel(member.id());
            return;
        }
        ReapJob job = jobs.computeIfAbsent(member.id(), id -> start(member));
        if (member.left() || (!member.isAliveAt(listedAt) && !membership.store().isRegistryUntrusted())) {
            job.confirmDeath();
        }
    }

    private ReapJob start(Member member) {
        ReapJob job = new ReapJob(member, repairer, rosters, reports, membership, loop, telemetry);
        loop.when(
                job.run(),
                forgotten -> {
                    if (forgotten && missing.reaped(member.id())) {
                        LOG.info("Reaped {}", member.id());
                        telemetry.count(Count.NODES_REAPED);
                        onReaped.accept(member);
                    }
                    jobs.remove(member.id(), job);
                },
                failures.andThen(failure -> jobs.remove(member.id(), job)));
        return job;
    }

    private void cancel(NodeId node) {
        ReapJob job = jobs.remove(node);
        if (job != null) {
            job.cancel();
        }
    }
}
