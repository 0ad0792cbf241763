package dev.muster.core.report;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.model.WireEnum;
import dev.muster.core.telemetry.ClientCounts;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One node's figures during one step of time, by name. The last three are null from a node of the first release.
 *
 * @param seconds how much of the step the node was running for
 * @param connections at the end of the step
 * @param worstMicros the longest of each {@link Timing} that was measured
 * @param shards by the address of each primary
 */
public record Rollup(
        double seconds,
        long connections,
        Map<String, Long> counts,
        @Nullable Map<String, Long> worstMicros,
        @Nullable Map<String, ClientCounts.Figures> clients,
        @Nullable Map<String, ShardFigures> shards) {
    public static final Duration STEP = ofSeconds(10);
    public static final Duration LONG_STEP = ofMinutes(5);

    /** The highest of each during the step. Only the node that judges health asks a shard for its memory and commands. */
    public record ShardFigures(
            @Nullable Long latencyMicros,
            @Nullable Long memoryBytes,
            @Nullable Long commandsPerSecond) {
        public ShardFigures max(ShardFigures other) {
            return new ShardFigures(
                    max(latencyMicros, other.latencyMicros),
                    max(memoryBytes, other.memoryBytes),
                    max(commandsPerSecond, other.commandsPerSecond));
        }

        private static @Nullable Long max(@Nullable Long one, @Nullable Long other) {
            return one == null || (other != null && other > one) ? other : one;
        }
    }

    public long count(WireEnum count) {
        return counts.getOrDefault(count.word(), 0L);
    }

    Rollup plus(Rollup later) {
        Map<String, ClientCounts.Figures> ended = new TreeMap<>(requireNonNull(clients));
        ended.replaceAll((name, figures) -> figures.then(ClientCounts.Figures.NONE));
        // Names come and go, so without this a long step could gather any number.
        ended.keySet()
                .removeIf(name -> ended.size() > ClientCounts.MAX_NAMES
                        && !requireNonNull(later.clients).containsKey(name));
        return new Rollup(
                seconds + later.seconds,
                later.connections,
                merged(counts, later.counts, Long::sum),
                merged(worstMicros, later.worstMicros, Math::max),
                merged(ended, later.clients, ClientCounts.Figures::then),
                merged(shards, later.shards, ShardFigures::max));
    }

    public static Instant startOf(Instant time, Duration step) {
        return Instant.ofEpochSecond(time.getEpochSecond() / step.toSeconds() * step.toSeconds());
    }

    private static <V> Map<String, V> merged(
            @Nullable Map<String, V> earlier, @Nullable Map<String, V> later, BinaryOperator<V> merge) {
        Map<String, V> both = new TreeMap<>(requireNonNull(earlier));
        requireNonNull(later).forEach((name, value) -> both.merge(name, value, merge));
        return both;
    }
}
