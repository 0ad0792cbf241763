package dev.muster.core.report;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/**
 * One node's counts during one step of time, by name.
 *
 * @param seconds how much of the step the node was running for
 * @param connections at the end of the step
 */
public record Rollup(double seconds, long connections, Map<String, Long> counts) {
    public static final Duration STEP = ofSeconds(10);
    public static final Duration LONG_STEP = ofMinutes(5);

    Rollup plus(Rollup later) {
        Map<String, Long> sum = new TreeMap<>(counts);
        later.counts.forEach((word, count) -> sum.merge(word, count, Long::sum));
        return new Rollup(seconds + later.seconds, later.connections, sum);
    }

    public static Instant startOf(Instant time, Duration step) {
        return Instant.ofEpochSecond(time.getEpochSecond() / step.toSeconds() * step.toSeconds());
    }
}
