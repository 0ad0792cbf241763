package dev.muster.core.report;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.erasure.Fences;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.Presence;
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
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the last {@link Vitals#WINDOW} of what a node has measured, and sums it up for each report. */
@LoopConfined
public final class VitalsWriter {
    private static final int LISTED = 10;
    private static final int SAMPLED = 5;

    /** The rankings are of the last {@link HeavyHitters#PERIODS} of these. */
    public static final Duration PERIOD = ofMinutes(1);

    /** Just under the usual second between beats. With short leases a node beats more often, and reuses its vitals. */
    private static final long FRESH_NANOS = ofMillis(900).toNanos();

    private static final long RANKINGS_FRESH_NANOS = ofSeconds(2).toNanos();

    /** As for the census of leases, the pass over watched users takes the same share of the loop at any size. */
    private static final long FRESH_NANOS_PER_WATCHED = 200_000;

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
    private final Presence presence;
    private final Fences fences;
    private final Telemetry telemetry;
    private final Clock clock;
    private final Timings.Reader timings;
    private final ClientCounts.Reader clients;
    private final Deque<Moment> moments = new ArrayDeque<>();
    private Moment beforeWindow;
    private Map<String, List<Vitals.UserCount>> top = Map.of();
    private long rankAgainNanos;
    private long periodBeganNanos;
    private @Nullable Baseline baseline;
    private @Nullable Vitals latest;

    public VitalsWriter(
            Vitals.Configuration configuration,
            RollupWriter rollups,
            Presence presence,
            Fences fences,
            Telemetry telemetry,
            Clock clock) {
        this.configuration = configuration;
        this.rollups = rollups;
        this.presence = presence;
        this.fences = fences;
        this.telemetry = telemetry;
        this.clock = clock;
        timings = telemetry.timings().newReader();
        clients = telemetry.clients().newReader();
        periodBeganNanos = clock.nanos();
        rankAgainNanos = periodBeganNanos;
        beforeWindow = measure(periodBeganNanos);
    }

    public void setBaseline(@Nullable Baseline renewed) {
        baseline = renewed;
    }

    Vitals write() {
        long now = clock.nanos();
        if (latest == null || now - moments.getLast().nanos() >= FRESH_NANOS) {
            latest = sum(now);
        }
        Instant remembered = clock.now().minus(PERIOD.multipliedBy(HeavyHitters.PERIODS));
        return latest.without(user -> fences.isErasedSince(user, remembered));
    }

    private Vitals sum(long now) {
        moments.add(measure(now));
        while (now - moments.getFirst().nanos() > Vitals.WINDOW.toNanos()) {
            beforeWindow = moments.remove();
        }
        if (now - periodBeganNanos >= PERIOD.toNanos()) {
            periodBeganNanos = now;
            telemetry.users().rankings().values().forEach(HeavyHitters::rotate);
            telemetry.clients().forgetIdle();
        }
        if (now - rankAgainNanos >= 0) {
            top = rank();
            rankAgainNanos = now
                    + Math.max(RANKINGS_FRESH_NANOS, FRESH_NANOS_PER_WATCHED * telemetry.level(Level.WATCHED_USERS));
        }
        return new Vitals(
                RecentCounts.difference(moments.getLast().totals(), beforeWindow.totals()),
                timingsBy(key -> key.timing().word()),
                timingsBy(Timings.Key::shard),
                clientFigures(),
                shortestQueues(now),
                hurt(),
                top,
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

    private Map<String, List<UserId>> hurt() {
        Map<String, List<UserId>> samples = new TreeMap<>();
        for (Harm harm : Harm.values()) {
            Stream<UserId> users = harm == Harm.ON_THE_NODE
                    ? presence.leases().stream().map(lease -> lease.claim().user())
                    : newestFirst().flatMap(moment -> moment.hurt().getOrDefault(harm, Set.of()).stream());
            samples.put(harm.word(), users.distinct().limit(SAMPLED).toList());
        }
        samples.values().removeIf(List::isEmpty);
        return samples;
    }

    private Stream<Moment> newestFirst() {
        return Stream.generate(moments.descendingIterator()::next).limit(moments.size());
    }

    private Map<String, List<Vitals.UserCount>> rank() {
        Map<String, List<Vitals.UserCount>> lists = new TreeMap<>();
        telemetry
                .users()
                .rankings()
                .forEach((ranking, sketch) ->
                        lists.put(ranking.word(), Vitals.UserCount.highest(sketch.counts(), LISTED)));
        Queue<Vitals.UserCount> mostWatched = new PriorityQueue<>(Comparator.comparingLong(Vitals.UserCount::count));
        presence.forEachWatched((user, watchers) -> {
            if (watchers
                    > (mostWatched.size() < LISTED ? 0 : mostWatched.element().count())) {
                mostWatched.add(new Vitals.UserCount(user, watchers));
            }
            if (mostWatched.size() > LISTED) {
                mostWatched.remove();
            }
        });
        lists.put(Ranking.WATCHERS.word(), List.copyOf(mostWatched));
        return lists;
    }
}
