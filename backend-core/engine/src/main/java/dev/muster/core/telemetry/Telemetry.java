package dev.muster.core.telemetry;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.Cause;
import dev.muster.core.model.DropReason;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** One node's figures. Safe to use from any thread. */
public final class Telemetry {
    private static final int DIGITS = 2;

    /** The deployment's health as {@code /metrics} gives it: a number, and each finding's level by its kind. */
    public record HealthGauge(double level, Map<String, String> findings) {
        public static final HealthGauge NOT_JUDGED_HERE = new HealthGauge(Double.NaN, Map.of());
    }

    private final LongAdder[] counts = adders(Count.values().length);
    private final LongAdder[] leases = adders(Cause.values().length);
    private final LongAdder[] drops = adders(DropReason.values().length);
    private final AtomicLongArray levels = new AtomicLongArray(Level.values().length);
    private final Map<BackgroundWork, FailureCounter> failures = new EnumMap<>(BackgroundWork.class);
    private final Map<Count, LongSupplier> countedElsewhere = new ConcurrentHashMap<>();
    private final Recorder delayMillis = new Recorder(DIGITS);

    private final Timings timings = new Timings();
    private final UserActivity users = new UserActivity();
    private final ClientCounts clients = new ClientCounts();
    private volatile HealthGauge health = HealthGauge.NOT_JUDGED_HERE;

    public Telemetry() {
        for (BackgroundWork work : BackgroundWork.values()) {
            failures.put(work, new FailureCounter(work));
        }
    }

    /** The counter to hand a failure of this work to. */
    public FailureCounter failures(BackgroundWork work) {
        return requireNonNull(failures.get(work));
    }

    public void count(Count count) {
        count(count, 1);
    }

    @SuppressWarnings("EnumOrdinal") // An index into an array of this process, never stored.
    public void count(Count count, long times) {
        counts[count.ordinal()].add(times);
    }

    /** Adds to a total what a part that is older than the node, such as its store, counts by itself. */
    public void include(Count count, LongSupplier other) {
        countedElsewhere.put(count, other);
    }

    /** Counts some work in a gauge for as long as it runs. */
    public <T> CompletableFuture<T> during(Level level, CompletableFuture<T> work) {
        move(level, 1);
        return work.whenComplete((value, failure) -> move(level, -1));
    }

    /** Counts a lease that began, changed or ended. */
    @SuppressWarnings("EnumOrdinal")
    public void count(Cause cause) {
        leases[cause.ordinal()].increment();
    }

    /** Counts a phone app's report that was dropped. */
    @SuppressWarnings("EnumOrdinal")
    public void count(DropReason reason) {
        count(Count.TRACKED_FIXES_DROPPED);
        drops[reason.ordinal()].increment();
    }

    @SuppressWarnings("EnumOrdinal")
    public void move(Level level, long by) {
        if (by != 0) {
            levels.addAndGet(level.ordinal(), by);
        }
    }

    /** Records how long a change took to reach some watchers. */
    public void delay(Duration delay, int watchers) {
        delayMillis.recordValueWithCount(Math.max(0, delay.toMillis()), watchers);
    }

    @SuppressWarnings("EnumOrdinal")
    public long total(Count count) {
        return counts[count.ordinal()].sum()
                + countedElsewhere.getOrDefault(count, () -> 0).getAsLong();
    }

    @SuppressWarnings("EnumOrdinal")
    public long total(Cause cause) {
        return leases[cause.ordinal()].sum();
    }

    @SuppressWarnings("EnumOrdinal")
    public long total(DropReason reason) {
        return drops[reason.ordinal()].sum();
    }

    @SuppressWarnings("EnumOrdinal")
    public long level(Level level) {
        return levels.get(level.ordinal());
    }

    /** Every count and every cause, by its word. */
    public Map<String, Long> totals() {
        Map<String, Long> totals = new HashMap<>();
        Arrays.stream(Count.values()).forEach(count -> totals.put(count.word(), total(count)));
        Arrays.stream(Cause.values()).forEach(cause -> totals.put(cause.word(), total(cause)));
        return totals;
    }

    /** The delays in milliseconds that were recorded since the last call. */
    public Histogram takeDelays() {
        return delayMillis.getIntervalHistogram();
    }

    /** Records how late a push to this user was. */
    public void pushDelay(Timing timing, UserId to, Duration delay) {
        timings.record(timing, delay);
        if (delay.compareTo(timing.slowFrom()) >= 0) {
            users.hurt(Harm.PUSH_LATE, to);
        }
    }

    public Timings timings() {
        return timings;
    }

    public UserActivity users() {
        return users;
    }

    public ClientCounts clients() {
        return clients;
    }

    public void setHealth(HealthGauge latest) {
        health = latest;
    }

    HealthGauge health() {
        return health;
    }

    /** Gives these figures as Prometheus text each time it is asked. */
    public Supplier<String> prometheus() {
        return PrometheusMetrics.of(this);
    }

    /** Every worker counts, and they would all contend for one atomic long. */
    private static LongAdder[] adders(int length) {
        return Stream.generate(LongAdder::new).limit(length).toArray(LongAdder[]::new);
    }
}
