package dev.muster.core.report;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;

import dev.muster.core.erasure.Fences;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.ClientCounts;
import dev.muster.core.telemetry.Harm;
import dev.muster.core.telemetry.HeavyHitters;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Ranking;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.telemetry.Timings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the last {@link Vitals#WINDOW} of what a node has measured, and sums it up for each report. */
@LoopConfined
public final class VitalsWriter {
    static final int LISTED = 10;
    static final int SAMPLED = 5;

    /** The rankings are of the last {@link HeavyHitters#PERIODS} of these. */
    public static final Duration PERIOD = ofMinutes(1);

    /** Just under the usual second between beats. With short leases a node beats more often, and reuses its vitals. */
    private static final long FRESH_NANOS = ofMillis(900).toNanos();

    /** {@code totals} and {@code queues} are as of that moment. The rest happened since the one before. */
    private record Moment(
            long nanos,
            Map<String, Long> totals,
            Map<Level, Long> queues,
            Map<Timings.Key, Timings.Summary> timings,
            Map<String, ClientCounts.Figures> clients,
            Map<Harm, Set<UserId>> hurt) {}

    private final Vitals.Configuration configuration;
    private final RollupWriter rollups;

    private final Fences fences;
    private final Telemetry telemetry;
    private final Clock clock;
    private final Timings.Reader timings;
    private final ClientCounts.Reader clients;
    private final Deque<Moment> moments = new ArrayDeque<>();
    private Moment beforeWindow;

    private long periodBeganNanos;
    private @Nullable Baseline baseline;
    private @Nullable Vitals latest;

    public VitalsWriter(
            Vitals.Configuration configuration, RollupWriter rollups, Fences fences, Telemetry telemetry, Clock clock) {

        this.configuration = configuration;
        this.rollups = rollups;

        this.fences = fences;
        this.telemetry = telemetry;
        this.clock = clock;
        timings = telemetry.timings().newReader();
        clients = telemetry.clients().newReader();
        periodBeganNanos = clock.nanos();

        beforeWindow = measure(periodBeganNanos);
    }

    public void setBaseline(@Nullable Baseline renewed) {
        baseline = renewed;
    }

    Vitals write(List<WorkerProbe.Figures> workers) {
        long now = clock.nanos();
        if (latest == null || now - moments.getLast().nanos() >= FRESH_NANOS) {
            latest = sum(now, workers);
        }
        Instant remembered = clock.now().minus(PERIOD.multipliedBy(HeavyHitters.PERIODS));
        return latest.without(user -> fences.isErasedSince(user, remembered));
    }

    private Vitals sum(long now, List<WorkerProbe.Figures> workers) {
        moments.add(measure(now));
        while (now - moments.getFirst().nanos() > Vitals.WINDOW.toNanos()) {
            beforeWindow = moments.remove();
        }
        if (now - periodBeganNanos >= PERIOD.toNanos()) {
            periodBeganNanos = now;
            telemetry.users().rankings().values().forEach(HeavyHitters::rotate);
            telemetry.clients().forgetIdle();
        }

        return new Vitals(
                RecentCounts.difference(moments.getLast().totals(), beforeWindow.totals()),
                timingsBy(key -> key.timing().word()),
                timingsBy(Timings.Key::shard),
                clientFigures(),
                shortestQueues(now),
                hurt(workers),
                rank(workers),
                configuration,
                rollups.problem(),
                baseline);
    }

    private Moment measure(long now) {
        return new Moment(
                now,
                telemetry.totals(),
                Vitals.QUEUES.stream().collect(Collectors.toMap(level -> level, telemetry::level)),
                timings.take(),
                clients.take(),
                telemetry.users().takeHurt());
    }

    private Map<String, Timings.Summary> timingsBy(Function<Timings.Key, String> name) {
        Map<String, Timings.Summary> sums = new TreeMap<>();
        moments.forEach(moment ->
                moment.timings().forEach((key, times) -> sums.merge(name.apply(key), times, Timings.Summary::plus)));
        sums.remove("");
        return sums;
    }

    private Map<String, ClientCounts.Figures> clientFigures() {
        Map<String, ClientCounts.Figures> sums = new TreeMap<>();
        for (Moment moment : moments) {
            // A client that a moment leaves out had no connection then.
            sums.replaceAll((name, sum) -> sum.then(ClientCounts.Figures.NONE));
            moment.clients().forEach((name, figures) -> sums.merge(name, figures, ClientCounts.Figures::then));
        }
        sums.values().removeIf(ClientCounts.Figures.NONE::equals);
        return sums;
    }

    /** It includes the last moment before the time in question, so that a queue counts only if it was long throughout. */
    private Map<String, Long> shortestQueues(long now) {
        Map<Level, Long> shortest = new EnumMap<>(beforeWindow.queues());
        for (Moment moment : moments) {
            boolean within = now - moment.nanos() < Vitals.QUEUE_WINDOW.toNanos();
            moment.queues()
                    .forEach((level, length) ->
                            shortest.merge(level, length, (was, is) -> within ? Math.min(was, is) : is));
        }
        return shortest.entrySet().stream()
                .filter(queue -> queue.getValue() > 0)
                .collect(Collectors.toMap(queue -> queue.getKey().word(), Map.Entry::getValue));
    }

    private Map<String, List<UserId>> hurt(List<WorkerProbe.Figures> workers) {
        Map<String, List<UserId>> samples = new TreeMap<>();
        for (Harm harm : Harm.values()) {
            Stream<UserId> users = harm == Harm.ON_THE_NODE
                    ? workers.stream().flatMap(worker -> worker.someUsers().stream())
                    : newestFirst().flatMap(moment -> moment.hurt().getOrDefault(harm, Set.of()).stream());
            samples.put(harm.word(), users.distinct().limit(SAMPLED).toList());
        }
        samples.values().removeIf(List::isEmpty);
        return samples;
    }

    private Stream<Moment> newestFirst() {
        return Stream.generate(moments.descendingIterator()::next).limit(moments.size());
    }

    private Map<String, List<Vitals.UserCount>> rank(List<WorkerProbe.Figures> workers) {
        Map<String, List<Vitals.UserCount>> lists = new TreeMap<>();
        telemetry
                .users()
                .rankings()
                .forEach((ranking, sketch) ->
                        lists.put(ranking.word(), Vitals.UserCount.highest(sketch.counts(), LISTED)));
        lists.put(
                Ranking.WATCHERS.word(),
                Vitals.UserCount.highest(
                        workers.stream()
                                .flatMap(worker -> worker.mostWatched().stream())
                                .collect(Collectors.toMap(Vitals.UserCount::user, Vitals.UserCount::count, Long::sum)),
                        LISTED));
        return lists;
    }
}
