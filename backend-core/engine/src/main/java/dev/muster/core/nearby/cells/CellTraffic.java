package dev.muster.core.nearby.cells;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The traffic per second that each geohash cell causes on this node, smoothed over the last few seconds. */
@LoopConfined
public final class CellTraffic {
    private static final double SMOOTHED_OVER_SECONDS = 4;

    /** After this long, a smoothed rate is within 5% of a new level. */
    static final Duration SETTLES_IN = Duration.ofSeconds(12);

    private static final double NEGLIGIBLE = 0.005;

    public enum Flow {
        FIXES(Count.LOCATIONS),
        PUBLISHES(Count.LOCATION_PUBLISHES),
        DELIVERIES(Count.LOCATION_DELIVERIES),
        PUSHES(Count.NEARBY_PUSHES);

        private final Count total;

        Flow(Count total) {
            this.total = total;
        }
    }

    private static final class Rate {
        long count;
        double perSecond;
    }

    private final Telemetry telemetry;
    private final Clock clock;
    private final Map<String, Map<Flow, Rate>> cells = new HashMap<>();
    private long advancedNanos;

    public CellTraffic(Telemetry telemetry, Clock clock) {
        this.telemetry = telemetry;
        this.clock = clock;
        advancedNanos = clock.nanos();
    }

    /** {@code geohash} is null for traffic that belongs to no cell, such as a removal. */
    public void count(Flow flow, @Nullable String geohash, int times) {
        telemetry.count(flow.total, times);
        if (geohash != null) {
            cells.computeIfAbsent(geohash, none -> new EnumMap<>(Flow.class))
                    .computeIfAbsent(flow, none -> new Rate())
                    .count += times;
        }
    }

    public void advance() {
        double seconds = Math.max(1e-3, (clock.nanos() - advancedNanos) / 1e9);
        double weight = 1 - Math.exp(-seconds / SMOOTHED_OVER_SECONDS);
        advancedNanos = clock.nanos();
        for (Map<Flow, Rate> flows : cells.values()) {
            for (Rate rate : flows.values()) {
                rate.perSecond += weight * (rate.count / seconds - rate.perSecond);
                rate.count = 0;
            }
            flows.values().removeIf(rate -> rate.perSecond < NEGLIGIBLE);
        }
        cells.values().removeIf(Map::isEmpty);
    }

    /** The load of each cell, given how many users it has. */
    public Map<String, CellLoad> loads(Map<String, Long> users) {
        Map<String, CellLoad> loads = new TreeMap<>();
        cells.forEach((cell, flows) -> {
            ToDoubleFunction<Flow> rate = flow -> flows.containsKey(flow) ? flows.get(flow).perSecond : 0;
            loads.put(
                    cell,
                    new CellLoad(
                                    0,
                                    rate.applyAsDouble(Flow.FIXES),
                                    rate.applyAsDouble(Flow.PUBLISHES),
                                    rate.applyAsDouble(Flow.DELIVERIES),
                                    rate.applyAsDouble(Flow.PUSHES))
                            .times(1));
        });
        users.forEach((cell, count) -> loads.merge(cell, CellLoad.of(count), CellLoad::plus));
        return loads;
    }
}
