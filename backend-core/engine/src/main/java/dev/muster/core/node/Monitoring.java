package dev.muster.core.node;

import static java.time.Duration.ofSeconds;

import dev.muster.core.archive.Archive;
import dev.muster.core.archive.EventLog;
import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.StoreIncident;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.nearby.NodeCells;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.ops.direct.BaselineReader;
import dev.muster.core.ops.direct.DirectHeat;
import dev.muster.core.ops.direct.DirectMonitoring;
import dev.muster.core.ops.direct.FleetSummary;
import dev.muster.core.ops.direct.OpsStores;
import dev.muster.core.ops.health.Alerts;
import dev.muster.core.ops.health.Evidence;
import dev.muster.core.ops.health.HealthMonitor;
import dev.muster.core.ops.health.IncidentRecorder;
import dev.muster.core.ops.health.IncidentStore;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.report.EventRecorder;
import dev.muster.core.report.FriendSample;
import dev.muster.core.report.LagProbe;
import dev.muster.core.report.NodeInfo;
import dev.muster.core.report.Reporter;
import dev.muster.core.report.Rollup;
import dev.muster.core.report.RollupWriter;
import dev.muster.core.report.VitalsWriter;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.HeavyHitters;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.threads.Webhook;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything by which a node is watched: its report, its events, its roll-ups, the map's history, and its turns at judging health. */
@LoopConfined
final class Monitoring implements HealthMonitor.Ports {
    private final Stores stores;
    private final OpsStores opsStores;
    private final Membership membership;
    private final Fences fences;
    private final Loop loop;
    private final List<Loop> loops;
    private final Telemetry telemetry;
    private final EventRecorder events;
    private final RollupWriter rollups;
    private final VitalsWriter vitals;
    private final Reporter reporter;
    private final HeatRecorder heat;
    private final SingleFlight<Void> readBaseline;
    private @Nullable HealthMonitor monitor;
    private Instant baselineDue = Instant.EPOCH;
    private Instant runningSince = Instant.EPOCH;

    /** The first of the {@code workers} is the main one, on whose loop this runs. */
    Monitoring(
            Stores stores,
            OpsStores opsStores,
            Membership membership,
            List<Worker> workers,
            NodeCells cells,
            FriendSample friends,
            Settings settings,
            Telemetry telemetry) {
        this.stores = stores;
        this.opsStores = opsStores;
        this.membership = membership;
        loop = workers.get(0).loop;
        loops = workers.stream().map(worker -> worker.loop).toList();
        this.telemetry = telemetry;
        fences = workers.get(0).features.fences();
        Archive archive = stores.durable().archive();
        Clock clock = membership.clock();
        events = new EventRecorder(new EventLog(archive, loop, telemetry), clock);
        rollups = new RollupWriter(membership.self(), archive, telemetry, clock);
        vitals = new VitalsWriter(settings.configuration(), rollups, fences, telemetry, clock);
        reporter = new Reporter(
                new Reporter.Sources(
                        settings.shared(),
                        settings.presence,
                        workers.stream().map(worker -> worker.probe).toList(),
                        cells,
                        friends,
                        vitals,
                        stores.durable()::problem),
                stores.live().reports(),
                membership,
                telemetry,
                loop);
        heat = new HeatRecorder(new DirectHeat(opsStores, loop), membership, settings.heatEvery, loop, telemetry);
        readBaseline = new SingleFlight<>(
                loop,
                () -> loop.on(new BaselineReader(archive).read(runningSince, clock.now()))
                        .thenAccept(vitals::setBaseline),
                telemetry.failures(BackgroundWork.STATISTICS));
    }

    void started(NodeInfo info) {
        events.started(membership.self(), info);
        loop.every(ofSeconds(1), rollups::tick);
        heat.start();
    }

    void watchHealth(Webhook.@Nullable Receiver receiver) {
        LagProbe lag = new LagProbe(loops, telemetry.timings());
        lag.start();

        Alerts alerts = receiver == null ? null : new Alerts(receiver, stores.deployment(), loop, telemetry);
        IncidentRecorder incidents =
                new IncidentRecorder(new IncidentStore(stores.durable().archive()), alerts, fences, loop, telemetry);
        monitor = new HealthMonitor(this, incidents, membership, stores.live().registry(), lag, loop, telemetry);
        monitor.start();
    }

    /** Completes when it has published its last report. */
    CompletableFuture<Void> stop() {
        if (monitor != null) {
            monitor.stop();
        }
        return reporter.stop();
    }

    CompletableFuture<Void> startReporting(NodeInfo info) {
        return reporter.start(info);
    }

    Duration longestStall() {
        return reporter.longestStall();
    }

    void membersUpdated(MemberList memberList) {
        events.membersUpdated(memberList, membership.store().isRegistryUntrusted());
        memberList.member(membership.self()).ifPresent(events::beatAnswered);
    }

    void reaped(Member member) {
        events.reaped(member);
    }

    void shardRecovered(StoreIncident incident) {
        telemetry.count(Count.SHARD_LOSSES, incident.lostWrites() ? 1 : 0);
        events.shardRecovered(incident);
    }

    void sweepEnded(SweepReport report) {
        telemetry.count(Count.SWEEPS);
        events.sweepEnded(report);
    }

    @Override
    public CompletableFuture<Evidence> gatherEvidence() {
        return new DirectMonitoring(opsStores, loop, true).evidence();
    }

    @Override
    public void judged(Evidence evidence, Health health) {
        if (evidence.fleet() != null && membership.memberList().isLarge()) {
            Instant listedSince =
                    membership.clock().now().minus(VitalsWriter.PERIOD.multipliedBy(HeavyHitters.PERIODS));
            telemetry
                    .failures(BackgroundWork.STATISTICS)
                    .watch(FleetSummary.publish(
                            evidence.fleet(),
                            health,
                            user -> fences.isErasedSince(user, listedSince),
                            stores.live().board(),
                            loop.background()));
        }
        Stream.ofNullable(evidence.shards())
                .filter(view -> view.kind() != ShardsView.Kind.MEMORY)
                .flatMap(view -> view.shards().stream())
                .filter(shard -> shard.slotCount() > 0)
                .forEach(shard -> addToRollup(shard.primary()));
        Instant now = membership.clock().now();
        if (evidence.fleet() != null && !now.isBefore(baselineDue)) {
            runningSince = evidence.fleet().runningSince();
            // Just after each node has written its step.
            baselineDue = Rollup.startOf(now, Rollup.STEP).plus(Rollup.STEP).plusMillis(1_500);
            readBaseline.requestIfIdle();
        }
    }

    @Override
    public void notJudging() {
        vitals.setBaseline(null);
    }

    private void addToRollup(ShardsView.Server server) {
        ShardsView.Figures figures = server.figures();
        if (figures != null) {
            Long commands = figures.opsPerSecond() == null ? null : Math.round(figures.opsPerSecond());
            rollups.add(server.address(), new Rollup.ShardFigures(null, figures.memoryBytes(), commands));
        }
    }
}
