package dev.muster.core.report;

import dev.muster.core.archive.Event;
import dev.muster.core.archive.EventLog;
import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.StoreIncident;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.SlotRange;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.shard.Shard;
import dev.muster.core.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns what one node notices into events for the timeline. Every node records the same failover or death, and the
 * reader drops the copies.
 */
@LoopConfined
public final class EventRecorder {
    private static final Logger LOG = LoggerFactory.getLogger(EventRecorder.class);

    private final EventLog eventLog;
    private final Clock clock;

    private MemberList judged = MemberList.empty(Instant.EPOCH);
    private @Nullable Instant lastBeat;

    public EventRecorder(EventLog eventLog, Clock clock) {
        this.eventLog = eventLog;
        this.clock = clock;
    }

    public void started(NodeId self, NodeInfo about) {
        eventLog.record(Event.of(
                clock.now(),
                Event.Kind.NODE_STARTED,
                self.toString(),
                self.name() + " started, at version " + about.version() + "."));
    }

    public static Event left(NodeId node, Instant at) {
        return Event.of(at, Event.Kind.NODE_LEFT, node.toString(), node.name() + " stopped in good order.");
    }

    /** While the registry is in doubt, a node's silence does not mean that it died, so nothing is recorded then. */
    public void membersUpdated(MemberList memberList, boolean inDoubt) {
        if (inDoubt) {
            return;
        }
        memberList.suspects().stream()
                .filter(member -> judged.isAlive(member.id()) && !member.left() && !member.isAliveAt(memberList.at()))
                .forEach(this::died);
        judged = memberList;
    }

    /** A node that died just before the registry lost its data is never listed as dead. Only its reaper knows. */
    public void reaped(Member member) {
        if (!member.left()) {
            died(member);
        }
    }

    private void died(Member member) {
        eventLog.record(Event.of(
                member.lastBeat(),
                Event.Kind.NODE_DIED,
                member.id().toString(),
                member.id().name() + " went silent."));
    }

    /**
     * Records that this node was silent for long enough to be taken for dead. It may have been the store that was away, so
     * the reader shows this only in place of a death that another node recorded.
     */
    public void beatAnswered(Member self) {
        Instant before = lastBeat;
        lastBeat = self.lastBeat();
        if (before != null && self.lastBeat().isAfter(before.plus(self.fleetLease()))) {
            Duration silence = Duration.between(before, self.lastBeat());
            String text = self.id().name() + " was silent for " + Durations.words(silence)
                    + " and taken for dead, but came back.";
            eventLog.record(
                    new Event(before, Event.Kind.NODE_STALLED, self.id().toString(), text, silence, List.of(), null));
        }
    }

    public void shardRecovered(StoreIncident incident) {
        Shard shard = incident.shard();
        Instant began = clock.now().minus(incident.length());
        String slots = SlotRange.words(shard.ranges());
        if (incident.isFailover()) {
            String text = shard.primary() + " took over slots " + slots + " from " + incident.formerPrimary() + ".";
            eventLog.record(new Event(
                    began,
                    Event.Kind.FAILOVER,
                    incident.formerPrimary(),
                    text,
                    incident.length(),
                    shard.ranges(),
                    null));
            return;
        }
        eventLog.record(Event.ofShards(
                began,
                incident.lostWrites() ? Event.Kind.DATA_LOSS : Event.Kind.OUTAGE,
                shard.primary(),
                incident.length(),
                shard.slots()));
    }

    /** A sweep that found nothing and had no problem is not recorded. */
    public void sweepEnded(SweepReport report) {
        if (report.found() > 0 || report.problem() != null) {
            String text = "A sweep of " + report.plan().scope() + " by "
                    + report.by().name() + " is " + report.phase().word() + ": " + report.found() + " findings, "
                    + report.repaired() + " accounts repaired.";
            LOG.info(
                    "Sweep {} is {}: {} accounts repaired",
                    report.id(),
                    report.phase().word(),
                    report.repaired());
            eventLog.record(Event.of(clock.now(), Event.Kind.SWEEP, report.id(), text));
        }
    }
}
