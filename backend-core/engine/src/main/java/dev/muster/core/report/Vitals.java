package dev.muster.core.report;

import static java.time.Duration.ofSeconds;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.telemetry.ClientCounts;
import dev.muster.core.telemetry.Harm;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Ranking;
import dev.muster.core.telemetry.Timing;
import dev.muster.core.telemetry.Timings;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The part of a node's report from which health is judged. Figures are keyed by name, so that a reader can ignore those
 * that only a later version has.
 *
 * @param counts what happened during the last {@link #WINDOW}, which also bounds timings, shardLatency, clients and hurt
 * @param queues the shortest that each queue has been during the last {@link #QUEUE_WINDOW}
 * @param hurt a few users for each {@link Harm}
 * @param top the first few users of each {@link Ranking}
 * @param durableProblem why the node's last write of its roll-up failed; null if it did not
 * @param baseline null on all but the node that judges health
 */
public record Vitals(
        Map<String, Long> counts,
        Map<String, Timings.Summary> timings,
        Map<String, Timings.Summary> shardLatency,
        Map<String, ClientCounts.Figures> clients,
        Map<String, Long> queues,
        Map<String, List<UserId>> hurt,
        Map<String, List<UserCount>> top,
        Configuration configuration,
        @Nullable String durableProblem,
        @Nullable Baseline baseline) {
    public static final Duration WINDOW = ofSeconds(30);
    public static final Duration QUEUE_WINDOW = ofSeconds(10);

    /** The levels that count waiting work. */
    public static final List<Level> QUEUES = List.of(
            Level.UNSAVED,
            Level.BACKLOG,
            Level.NOTIFICATIONS_WAITING,
            Level.EVENTS_WAITING,
            Level.WORK_WAITING,
            Level.REQUESTS_WAITING);

    @SchemaName("UserCount")
    public record UserCount(UserId user, long count) {
        /** The highest counts, highest first. */
        public static List<UserCount> highest(Map<UserId, Long> counts, int limit) {
            return counts.entrySet().stream()
                    .map(entry -> new UserCount(entry.getKey(), entry.getValue()))
                    .sorted(Comparator.comparingLong(UserCount::count)
                            .reversed()
                            .thenComparing(each -> each.user().value()))
                    .limit(limit)
                    .toList();
        }
    }

    /**
     * How the node was set up.
     *
     * @param settings those that must be the same on every node
     * @param unsafeTokens why it may accept tokens that were not meant for it
     */
    public record Configuration(Map<String, String> settings, List<String> unsafeTokens) {}

    public long count(WireEnum count) {
        return counts.getOrDefault(count.word(), 0L);
    }

    public Timings.Summary timing(Timing timing) {
        return timings.getOrDefault(timing.word(), Timings.Summary.NONE);
    }

    public List<UserId> hurt(Harm harm) {
        return hurt.getOrDefault(harm.word(), List.of());
    }

    public List<UserCount> top(Ranking ranking) {
        return top.getOrDefault(ranking.word(), List.of());
    }

    Vitals without(Predicate<UserId> erased) {
        return new Vitals(
                counts,
                timings,
                shardLatency,
                clients,
                queues,
                without(hurt, erased),
                without(top, each -> erased.test(each.user())),
                configuration,
                durableProblem,
                baseline);
    }

    private static <T> Map<String, List<T>> without(Map<String, List<T>> lists, Predicate<T> dropped) {
        Map<String, List<T>> kept = new TreeMap<>(lists);
        kept.replaceAll((name, list) -> list.stream().filter(dropped.negate()).toList());
        return kept;
    }
}
