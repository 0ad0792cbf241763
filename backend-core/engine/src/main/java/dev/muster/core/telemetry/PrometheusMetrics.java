package dev.muster.core.telemetry;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.Cause;
import dev.muster.core.model.DropReason;
import dev.muster.core.model.WireEnum;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Gives a node's figures, and those of its JVM and its process, as Prometheus text. */
final class PrometheusMetrics {
    private static final Duration[] BUCKETS = LongStream.of(
                    1, 2, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_000, 5_000, 10_000, 30_000, 60_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private PrometheusMetrics() {}

    static Supplier<String> of(Telemetry telemetry) {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        addCounters(telemetry, registry);
        for (Level level : Level.values()) {
            Gauge.builder(name(level), telemetry, self -> self.level(level))
                    .description(level.meaning())
                    .register(registry);
        }
        Map<Timing, Timer> timers = new EnumMap<>(Timing.class);
        for (Timing timing : Timing.values()) {
            timers.put(
                    timing,
                    Timer.builder(name(timing))
                            .description(timing.meaning())
                            .serviceLevelObjectives(BUCKETS)
                            .register(registry));
        }
        telemetry
                .timings()
                .exportTo((timing, time) -> requireNonNull(timers.get(timing)).record(time));
        Stream.of(
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new FileDescriptorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        addCollectors(registry);
        MultiGauge findings = MultiGauge.builder("muster.health.finding")
                .description("1 for each finding of the deployment's health. Only the node that judges health has any")
                .register(registry);
        Gauge.builder("muster.health.level", telemetry, self -> self.health().level())
                .description("0 ok, 1 unknown, 2 warning, 3 critical. NaN on all but the node that judges health")
                .register(registry);
        return () -> {
            findings.register(telemetry.health().findings().entrySet().stream()
                    .<MultiGauge.Row<?>>map(finding ->
                            MultiGauge.Row.of(Tags.of("kind", finding.getKey(), "level", finding.getValue()), 1))
                    .toList());
            return registry.scrape();
        };
    }

    private static void addCounters(Telemetry telemetry, MeterRegistry registry) {
        for (Count count : Count.values()) {
            FunctionCounter.builder(name(count), telemetry, self -> self.total(count))
                    .description(count.meaning())
                    .register(registry);
        }
        for (Cause cause : Cause.values()) {
            FunctionCounter.builder("muster.lease.events", telemetry, self -> self.total(cause))
                    .tag("cause", cause.word())
                    .description("Leases that began, changed or ended")
                    .register(registry);
        }
        for (DropReason reason : DropReason.values()) {
            FunctionCounter.builder("muster.phone.reports.dropped", telemetry, self -> self.total(reason))
                    .tag("reason", reason.word())
                    .description("Reports from phone apps that were answered 200 and dropped")
                    .register(registry);
        }
        for (BackgroundWork work : BackgroundWork.values()) {
            FunctionCounter.builder("muster.background.failures", telemetry.failures(work), FailureCounter::total)
                    .tag("work", work.word())
                    .description("Failures of work that no caller waits for, which is retried or made up for later")
                    .register(registry);
        }
    }

    /** Micrometer's own binder adds listeners to the JVM, which would outlive a node that is embedded in it. */
    private static void addCollectors(MeterRegistry registry) {
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            FunctionCounter.builder("jvm.gc.time", collector, bean -> bean.getCollectionTime() / 1e3)
                    .tag("gc", collector.getName())
                    .baseUnit("seconds")
                    .description("Time spent collecting garbage")
                    .register(registry);
        }
    }

    private static String name(WireEnum figure) {
        return "muster." + figure.word().replace('-', '.');
    }
}
