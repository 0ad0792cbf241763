package dev.muster.core.ops.health;

import static java.time.Duration.ofSeconds;

import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.Registry;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.NodeId;
import dev.muster.core.ops.Health;
import dev.muster.core.report.LagProbe;
import dev.muster.core.report.Vitals;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Judges health every two seconds on one node, the <b>judge</b>, which holds a lock in the registry. While the registry cannot
 * be reached, the last judge carries on.
 */
@LoopConfined
public final class HealthMonitor {
    private static final String JOB = "health";
    private static final Duration EVERY = ofSeconds(2);
    private static final Duration LOCK_LASTS = ofSeconds(5);

    /** In a large fleet only this many nodes ask for the lock: the first in the member list. */
    private static final int CANDIDATES = 4;

    /** A node that is stalling asks for the lock so seldom that any other gets it first. */
    private static final Duration WHILE_STALLING = ofSeconds(9);

    /** Where the judge gets its evidence, and where it leaves what only it knows. */
    public interface Ports {
        CompletableFuture<Evidence> gatherEvidence();

        /** Called after each judgement. */
        void judged(Evidence evidence, Health health);

        /** Called for as long as another node is the judge. */
        void notJudging();
    }

    private final Ports ports;
    private final IncidentRecorder incidents;
    private final Membership membership;
    private final Registry registry;
    private final LagProbe lag;
    private final Loop loop;
    private final Telemetry telemetry;
    private final SingleFlight<Void> round;
    private Loop.Timer timer = Loop.Timer.NONE;
    private boolean isJudge;
    private long askedNanos;

    /** Whether it got the lock although it had stood back for stalling, so that no better node wants it. */
    private boolean isLastResort;

    public HealthMonitor(
            Ports ports,
            IncidentRecorder incidents,
            Membership membership,
            Registry registry,
            LagProbe lag,
            Loop loop,
            Telemetry telemetry) {
        this.ports = ports;
        this.incidents = incidents;
        this.membership = membership;
        this.registry = registry;
        this.lag = lag;
        this.loop = loop;
        this.telemetry = telemetry;
        round = new SingleFlight<>(loop, this::round, telemetry.failures(BackgroundWork.HEALTH));
    }

    public void start() {
        askedNanos = loop.clock().nanos();
        timer = loop.every(EVERY, round::requestIfIdle);
    }

    public void stop() {
        timer.cancel();
    }

    private CompletableFuture<Void> round() {
        Duration sinceAsked = Duration.ofNanos(loop.clock().nanos() - askedNanos);
        List<NodeId> living = membership.memberList().living();
        if (!isJudge && membership.memberList().isLarge() && living.indexOf(membership.self()) >= CANDIDATES) {
            return Futures.done();
        }
        boolean hasOthers = living.size() > 1;
        boolean stalling = hasOthers && lag.hasStalledWithin(Vitals.WINDOW);
        if (stalling && !isLastResort && sinceAsked.compareTo(WHILE_STALLING) < 0) {
            return Futures.done();
        } else if (sinceAsked.compareTo(LOCK_LASTS) >= 0) {
            incidents.interrupted();
        }
        askedNanos = loop.clock().nanos();
        return loop.on(telemetry
                        .failures(BackgroundWork.HEALTH)
                        .orEmpty(registry.claim(JOB, membership.self(), LOCK_LASTS)))
                .thenCompose(claimed -> {
                    // If another node has ended this one's incident, it is only this node that is cut off.
                    isJudge = claimed.orElse(!incidents.wasOverruled() && (isJudge || !hasOthers));
                    isLastResort = stalling && isJudge;
                    if (claimed.isEmpty()) {
                        incidents.interrupted();
                    } else {
                        incidents.forgetOverruling();
                    }
                    return isJudge ? judge() : standBy();
                });
    }

    private CompletableFuture<Void> standBy() {
        telemetry.setHealth(Telemetry.HealthGauge.NOT_JUDGED_HERE);
        incidents.handOver();
        ports.notJudging();
        return Futures.done();
    }

    private CompletableFuture<Void> judge() {
        long began = loop.clock().nanos();
        return incidents
                .takeOver(membership.clock().now())
                .thenCompose(known -> loop.on(ports.gatherEvidence()))
                .thenAccept(evidence -> {
                    boolean unanswered = evidence.fleet() == null
                            || evidence.shards() == null
                            || evidence.shards().shortfall().isPresent();
                    // A call that was in flight during a stall times out by no fault of the store's.
                    if (!unanswered
                            || !lag.hasStalledWithin(
                                    Duration.ofNanos(loop.clock().nanos() - began))) {
                        Health health = HealthCheck.judge(evidence);
                        telemetry.setHealth(gauge(health));
                        incidents.observe(health, evidence, membership.clock().now());
                        ports.judged(evidence, health);
                    }
                });
    }

    private static Telemetry.HealthGauge gauge(Health health) {
        int level = switch (health.level()) {
            case OK -> 0;
            case UNKNOWN -> 1;
            case WARNING -> 2;
            case CRITICAL -> 3;
        };
        return new Telemetry.HealthGauge(
                level,
                health.findings().stream()
                        .collect(Collectors.toMap(
                                finding -> finding.kind().word(),
                                finding -> finding.level().word(),
                                (worst, other) -> worst)));
    }
}
