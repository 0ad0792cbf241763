package dev.muster.core.report;

import dev.muster.core.archive.Event;
import dev.muster.core.archive.EventLog;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.StoreIncident;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.SlotRange;
import dev.muster.core.repair.Keyspace;
import dev.muster.core.repair.sweep.SweepReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    private final Keyspace keyspace;
    private final Clock clock;
    private Map<String, List<SlotRange>> layout;
    private Set<NodeId> living = Set.of();

    public EventRecorder(EventLog eventLog, Keyspace keyspace, Clock clock) {
        this.eventLog = eventLog;
        this.keyspace = keyspace;
        this.clock = clock;
        layout = keyspace.layout();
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

    /** While the store is in doubt, a node's silence does not mean that it died, so nothing is recorded then. */
    public void membersUpdated(MemberList memberList, boolean inDoubt) {
        if (inDoubt) {
            return;
        }
        memberList.members().stream()
                .filter(member -> living.contains(member.id()) && !member.left() && !member.isAliveAt(memberList.at()))
                .forEach(member -> eventLog.record(Event.of(
                        member.lastBeat(),
                        Event.Kind.NODE_DIED,
                        member.id().toString(),
                        member.id().name() + " went silent.")));
        living = Set.copyOf(memberList.living());
        Map<String, List<SlotRange>> now = keyspace.layout();
        layout = now.keySet().containsAll(layout.keySet()) ? now : layout;
    }

    /** Tells a failover from a slot move: in a failover, a primary's slots go to a server that had none before. */
    public void storeRecovered(StoreIncident incident) {
        Map<String, List<SlotRange>> before = layout;
        layout = keyspace.layout();
        Instant began = clock.now().minus(incident.length());
        List<Event> events = new ArrayList<>();
        before.forEach((old, slots) -> layout.forEach((successor, its) -> {
            if (!layout.containsKey(old)
                    && !before.containsKey(successor)
                    && SlotRange.bits(slots).intersects(SlotRange.bits(its))) {
                events.add(new Event(
                        began,
                        Event.Kind.FAILOVER,
                        old,
                        successor + " took over slots " + SlotRange.words(its) + " from " + old + ".",
                        incident.length(),
                        its,
                        null));
            }
        }));
        if (events.isEmpty()) {
            events.add(new Event(
                    began,
                    incident.lostWrites() ? Event.Kind.DATA_LOSS : Event.Kind.OUTAGE,
                    "",
                    incident.lostWrites()
                            ? "The live store lost data, and the nodes restored it."
                            : "The live store did not answer.",
                    incident.length(),
                    List.of(),
                    null));
        }
        events.forEach(eventLog::record);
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
