package dev.muster.core.report;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;

import dev.muster.core.loop.LoopConfined;
import dev.muster.core.telemetry.Telemetry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** A node's counts over the last minute, from which its rates are worked out. */
@LoopConfined
final class RecentCounts {
    private static final long MINUTE_NANOS = ofMinutes(1).toNanos();
    /** Just under a second, so that a beat that comes a little early still spans one second and not two. */
    private static final long SECOND_NANOS = ofMillis(900).toNanos();

    private record Moment(long nanos, Map<String, Long> totals, Map<Long, Long> delayMillis) {}

    private final Telemetry telemetry;
    private final Deque<Moment> moments = new ArrayDeque<>();

    RecentCounts(Telemetry telemetry, long nowNanos) {
        this.telemetry = telemetry;
        record(nowNanos);
    }

    void record(long nowNanos) {
        Map<Long, Long> delays = new HashMap<>();
        telemetry
                .takeDelays()
                .recordedValues()
                .forEach(value -> delays.put(value.getValueIteratedTo(), value.getCountAtValueIteratedTo()));
        moments.add(new Moment(nowNanos, telemetry.totals(), delays));
        while (moments.size() > 2 && nowNanos - moments.getFirst().nanos() > MINUTE_NANOS) {
            moments.remove();
        }
    }

    Map<String, Double> perSecond() {
        Moment last = moments.getLast();
        Moment from = moments.stream()
                .filter(moment -> last.nanos() - moment.nanos() >= SECOND_NANOS)
                .reduce(moments.getFirst(), (older, newer) -> newer);
        double seconds = Math.max(SECOND_NANOS, last.nanos() - from.nanos()) / 1e9;
        Map<String, Double> rates = new TreeMap<>();
        since(from).forEach((word, count) -> rates.put(word, count / seconds));
        return rates;
    }

    Map<String, Long> lastMinute() {
        return since(moments.getFirst());
    }

    Map<Long, Long> delayMillis() {
        Map<Long, Long> all = new TreeMap<>();
        moments.forEach(
                moment -> moment.delayMillis().forEach((millis, pushes) -> all.merge(millis, pushes, Long::sum)));
        return all;
    }

    private Map<String, Long> since(Moment from) {
        return difference(moments.getLast().totals(), from.totals());
    }

    /** What was counted between two readings of the totals. A count of zero is left out. */
    static Map<String, Long> difference(Map<String, Long> later, Map<String, Long> earlier) {
        Map<String, Long> counts = new TreeMap<>();
        later.forEach((word, total) -> {
            long count = total - earlier.getOrDefault(word, 0L);
            if (count != 0) {
                counts.put(word, count);
            }
        });
        return counts;
    }
}
