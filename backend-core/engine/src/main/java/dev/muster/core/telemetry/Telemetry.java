package dev.muster.core.telemetry;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.Cause;
import dev.muster.core.model.WireEnum;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** One node's figures. Safe to use from any thread. */
public final class Telemetry {
    private static final int DIGITS = 2;

    private final AtomicLongArray counts = new AtomicLongArray(Count.values().length);
    private final AtomicLongArray leases = new AtomicLongArray(Cause.values().length);
    private final AtomicLongArray levels = new AtomicLongArray(Level.values().length);
    private final Map<BackgroundWork, FailureCounter> failures = new EnumMap<>(BackgroundWork.class);
    private final Map<Count, LongSupplier> countedElsewhere = new ConcurrentHashMap<>();
    private final Recorder delayMillis = new Recorder(DIGITS);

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
        counts.addAndGet(count.ordinal(), times);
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
        leases.incrementAndGet(cause.ordinal());
    }

    @SuppressWarnings("EnumOrdinal")
    public void move(Level level, long by) {
        levels.addAndGet(level.ordinal(), by);
    }

    /** Records how long a change took to reach a watcher. */
    public void delay(Duration delay) {
        delayMillis.recordValue(Math.max(0, delay.toMillis()));
    }

    @SuppressWarnings("EnumOrdinal")
    public long total(Count count) {
        return counts.get(count.ordinal())
                + countedElsewhere.getOrDefault(count, () -> 0).getAsLong();
    }

    @SuppressWarnings("EnumOrdinal")
    public long total(Cause cause) {
        return leases.get(cause.ordinal());
    }

    @SuppressWarnings("EnumOrdinal")
    public long level(Level level) {
        return levels.get(level.ordinal());
    }

    /** Every count and every cause, by its word. */
    public Map<String, Long> totals() {
        Map<String, Long> totals = new TreeMap<>();
        Arrays.stream(Count.values()).forEach(count -> totals.put(count.word(), total(count)));
        Arrays.stream(Cause.values()).forEach(cause -> totals.put(cause.word(), total(cause)));
        return totals;
    }

    /** The delays in milliseconds that were recorded since the last call. */
    public Histogram takeDelays() {
        return delayMillis.getIntervalHistogram();
    }

    /** Gives these figures, and the heap's, as Prometheus text each time it is asked. */
    public Supplier<String> prometheus() {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        for (Count count : Count.values()) {
            FunctionCounter.builder(name(count), this, self -> self.total(count))
                    .description(count.meaning())
                    .register(registry);
        }
        for (Cause cause : Cause.values()) {
            FunctionCounter.builder("muster.lease.events", this, self -> self.total(cause))
                    .tag("cause", cause.word())
                    .description("Leases that began, changed or ended")
                    .register(registry);
        }
        failures.forEach(
                (work, counter) -> FunctionCounter.builder("muster.background.failures", counter, FailureCounter::total)
                        .tag("work", work.word())
                        .description("Failures of work that no caller waits for, which is retried or made up for later")
                        .register(registry));
        for (Level level : Level.values()) {
            Gauge.builder(name(level), this, self -> self.level(level))
                    .description(level.meaning())
                    .register(registry);
        }
        new JvmMemoryMetrics().bindTo(registry);
        return registry::scrape;
    }

    private static String name(WireEnum figure) {
        return "muster." + figure.word().replace('-', '.');
    }
}
