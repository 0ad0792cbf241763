package dev.muster.core.repair;

import static java.time.Duration.ofSeconds;

import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.Roll;
import dev.muster.core.fleet.Rosters;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.NodeId;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches the roll for nodes that have gone silent, and reaps each one that no other survivor is reaping. */
public final class Reaper {
    private static final Logger LOG = LoggerFactory.getLogger(Reaper.class);
    /** How long a reaper that dies itself holds up the next. */
    private static final Duration JOB_LEASE = ofSeconds(3);

    private final Membership membership;
    private final Repairs repairs;
    private final Rosters rosters;
    private final Registry registry;
    private final Loop loop;
    private final Telemetry telemetry;
    private final Map<NodeId, Reaping> reapings = new LinkedHashMap<>();
    private final Missing missing = new Missing();
    private Roll roll;
    private boolean stopped;

    public Reaper(
            Membership membership,
            Repairs repairs,
            Rosters rosters,
            Registry registry,
            Loop loop,
            Telemetry telemetry) {
        this.membership = membership;
        this.repairs = repairs;
        this.rosters = rosters;
        this.registry = registry;
        this.loop = loop;
        this.telemetry = telemetry;
        roll = membership.roll();
    }

    /** What each reaping has done so far may have been undone, so it begins again. */
    public void storeLost() {
        missing.storeLost();
        List.copyOf(reapings.keySet()).forEach(this::callOff);
    }

    public void rollCalled(Roll called) {
        roll = missing.complete(called);
        for (Reaping reaping : List.copyOf(reapings.values())) {
            if (!roll.members().contains(reaping.member())) {
                callOff(reaping.member().id());
            }
        }
        for (Member member : roll.members()) {
            if (!stopped && !member.id().equals(membership.self()) && member.isSuspectAt(roll.at())) {
                loop.when(
                        registry.claim("reap:" + member.id(), membership.self(), JOB_LEASE),
                        own -> claimed(member, own),
                        askedAgainAtTheNextBeat -> {});
            }
        }
    }

    public void stop() {
        stopped = true;
        List.copyOf(reapings.keySet()).forEach(this::callOff);
    }

    private void claimed(Member member, boolean own) {
        if (!own || stopped || !roll.members().contains(member)) {
            callOff(member.id());
            return;
        }
        Reaping reaping = reapings.computeIfAbsent(member.id(), id -> start(member));
        if (!member.isAliveAt(roll.at())) {
            reaping.confirmDeath();
        }
    }

    private Reaping start(Member member) {
        Reaping reaping = new Reaping(member, repairs, rosters, registry, membership, loop, telemetry);
        loop.when(
                reaping.run(),
                forgotten -> {
                    if (forgotten) {
                        LOG.info("Reaped {}", member.id());
                        telemetry.count(Count.NODES_REAPED);
                        missing.reaped(member.id());
                    }
                    reapings.remove(member.id(), reaping);
                },
                startedAgainAtTheNextBeat -> reapings.remove(member.id(), reaping));
        return reaping;
    }

    private void callOff(NodeId node) {
        Reaping reaping = reapings.remove(node);
        if (reaping != null) {
            reaping.callOff();
        }
    }
}
