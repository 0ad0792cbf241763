package dev.muster.core.report;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.muster.core.fleet.DrainProgress;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.ReportStore;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.ThreadId;
import dev.muster.core.nearby.NodeCells;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.presence.PresenceSettings;
import dev.muster.core.rooms.RoomLoad;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.CpuShare;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.telemetry.Timing;
import dev.muster.core.text.Json;
import dev.muster.core.threads.ChannelTraffic;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Publishes one node's report, about as often as it beats. The sums and the JSON are made off the loops. */
@LoopConfined
public final class Reporter {
    public static final int TIME_LEFT_STEPS = 20;

    /** A pass over the leases or the watched users stays fresh for a second for each 5,000, so it costs the same share at any size. */
    static final long FRESH_NANOS_PER_ITEM = 200_000;

    private static final Duration SHORTEST_PERIOD = ofMillis(200);

    /** A worker that takes longer is reported as it last was. */
    private static final Duration WORKERS_ANSWER_WITHIN = ofMillis(200);

    private static final int MAX_CELLS = 4_000;

    /** What goes into a report, besides the node's telemetry. */
    public record Sources(
            SharedSettings terms,
            PresenceSettings presence,
            List<WorkerProbe> workers,
            NodeCells cells,
            FriendSample friends,
            VitalsWriter vitals,
            Supplier<Optional<String>> storeProblem) {}

    /** One worker's last answer, and the question that it has yet to answer. */
    private static final class Asked {
        WorkerProbe.Figures latest = WorkerProbe.Figures.NONE;
        CompletableFuture<Void> answer = Futures.done();
        int periodsUnanswered;
    }

    private final Sources sources;
    private final ReportStore store;
    private final Membership membership;
    private final Telemetry telemetry;
    private final Loop loop;
    private final FailureCounter failures;
    private final Duration period;
    private final RecentCounts history;
    private final List<Asked> asked;
    private final SingleFlight<Void> publish;
    private @Nullable NodeInfo about;
    private Loop.Timer timer = Loop.Timer.NONE;
    private long ticks;
    private LeaseCensus census;
    private long censusNanos;
    private long censusConnections;

    /** Whether each place may hold one of its reports: true for the registry, and false for its own shard. */
    private final Set<Boolean> places = new HashSet<>();

    public Reporter(Sources sources, ReportStore store, Membership membership, Telemetry telemetry, Loop loop) {
        this.sources = sources;
        this.store = store;
        this.membership = membership;
        this.telemetry = telemetry;
        this.loop = loop;
        failures = telemetry.failures(BackgroundWork.STATISTICS);
        period = Collections.max(List.of(SHORTEST_PERIOD, membership.period()));
        history = new RecentCounts(telemetry, loop.clock().nanos());
        asked = Stream.generate(Asked::new).limit(sources.workers().size()).toList();
        census = LeaseCensus.of(List.of(), sources.presence());
        publish = new SingleFlight<>(loop, this::publishNow, failures);
    }

    /** Completes when the first report has been published, or has failed to be. */
    public CompletableFuture<Void> start(NodeInfo info) {
        about = info;
        timer = loop.every(period, () -> {
            if (++ticks % everyTicks() == 0) {
                publish.requestIfIdle();
            }
        });
        return publish();
    }

    /** Publishes a last report. */
    public CompletableFuture<Void> stop() {
        timer.cancel();
        return about == null ? Futures.done() : publish();
    }

    /** For how long some worker has not answered. It is counted in reports, so a freeze of the whole process adds nothing. */
    public Duration longestStall() {
        return period.multipliedBy(asked.stream()
                .mapToInt(worker -> worker.periodsUnanswered)
                .max()
                .orElse(0));
    }

    /** A large fleet's reports are read only every two seconds, by the node that sums them. */
    private int everyTicks() {
        return membership.memberList().isLarge() ? 2 : 1;
    }

    private CompletableFuture<Void> publish() {
        return failures.tolerate(publish.run());
    }

    private CompletableFuture<Void> publishNow() {
        long connections = telemetry.level(Level.CONNECTIONS);
        boolean censusDue = loop.clock().nanos() - censusNanos >= censusConnections * FRESH_NANOS_PER_ITEM
                || Math.abs(connections - censusConnections) > censusConnections / 20
                || censusConnections == 0;
        IntStream.range(0, asked.size()).forEach(worker -> ask(worker, censusDue));
        return loop.doneOrAfter(
                        Futures.every(
                                asked.stream().map(worker -> worker.answer).toList()),
                        WORKERS_ANSWER_WITHIN)
                .thenCompose(answered -> takeCensus(connections))
                .thenCompose(counted -> {
                    NodeReport report = write();
                    return loop.on(CompletableFuture.supplyAsync(() -> Json.write(report), loop.background()));
                })
                .thenCompose(this::put);
    }

    private void ask(int number, boolean withLeases) {
        Asked worker = asked.get(number);
        if (worker.answer.isDone()) {
            worker.periodsUnanswered = 0;
            worker.answer = loop.on(sources.workers().get(number).read(withLeases))
                    .thenAccept(figures -> worker.latest = figures);
        } else {
            // The lag probe cannot say so until the worker runs again.
            worker.periodsUnanswered += everyTicks();
            telemetry.timings().record(Timing.LOOP_LAG, period.multipliedBy(worker.periodsUnanswered));
        }
    }

    /** It needs a copy from every worker. Until the slowest has given one, the last census stands. */
    private CompletableFuture<Void> takeCensus(long connections) {
        List<LeaseCensus.Copy> copies = asked.stream()
                .flatMap(worker -> Stream.ofNullable(worker.latest.leases()))
                .toList();
        if (copies.size() < asked.size()) {
            return Futures.done();
        }
        asked.forEach(worker -> worker.latest = worker.latest.withoutLeases());
        censusNanos = loop.clock().nanos();
        censusConnections = connections;
        return loop.on(CompletableFuture.supplyAsync(
                        () -> LeaseCensus.of(copies, sources.presence()), loop.background()))
                .thenAccept(taken -> census = taken);
    }

    /** When the fleet grows or shrinks past the line, the report moves, and the old one is then removed. */
    private CompletableFuture<Void> put(String text) {
        NodeId self = membership.self();
        boolean inRegistry = !membership.memberList().isLarge();
        places.add(inRegistry);
        return loop.on(store.put(self, new ReportStore.Stored(text, inRegistry)))
                .thenCompose(put -> places.contains(!inRegistry)
                        ? loop.on(store.remove(self, !inRegistry)).thenRun(() -> places.remove(!inRegistry))
                        : Futures.done());
    }

    private NodeReport write() {
        history.record(loop.clock().nanos());
        List<WorkerProbe.Figures> workers =
                asked.stream().map(worker -> worker.latest).toList();
        Vitals measured = sources.vitals().write(workers);
        Map<ThreadId, ChannelTraffic.Load> channels = new HashMap<>();
        workers.forEach(worker ->
                worker.channels().forEach((thread, load) -> channels.merge(thread, load, ChannelTraffic.Load::plus)));
        return new NodeReport(
                requireNonNull(about),
                sources.terms(),
                machine(measured.timing(Timing.LOOP_LAG).worst()),
                Arrays.stream(Level.values()).collect(Collectors.toMap(Level::word, telemetry::level)),
                history.perSecond(),
                history.lastMinute(),
                census.accounts(),
                census.timeLeft(),
                census.overdue(),
                CellLoad.mergedTo(MAX_CELLS, sources.cells().loads()),
                sources.cells().adopted(),
                channels,
                history.delayMillis(),
                sources.friends().sum(),
                // A drain shows once every worker has begun it, or an idle worker would make the node look safe to
                // stop.
                workers.stream().allMatch(worker -> worker.drain() != null)
                        ? workers.stream()
                                .map(worker -> requireNonNull(worker.drain()))
                                .reduce(DrainProgress::plus)
                                .orElse(null)
                        : null,
                sources.storeProblem().get().orElse(null),
                measured,
                RoomLoad.busiest(workers.stream().flatMap(worker -> worker.rooms().entrySet().stream())));
    }

    private NodeReport.Machine machine(Duration loopLag) {
        Runtime heap = Runtime.getRuntime();
        return new NodeReport.Machine(
                CpuShare.OF_THIS_PROCESS.read(), heap.totalMemory() - heap.freeMemory(), heap.maxMemory(), loopLag);
    }
}
