package dev.muster.core.ops.direct;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;

import dev.muster.core.archive.Archive;
import dev.muster.core.model.Cause;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.History;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.report.Baseline;
import dev.muster.core.report.Rollup;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out the deployment's own recent level from its roll-ups. */
public record BaselineReader(Archive archive) {
    private static final Duration RECENT = ofMinutes(5);
    private static final Duration USUAL = ofHours(3);
    private static final int FEWEST_USUAL_STEPS = 3;

    /** While connections stay this near their peak, those that close are being replaced, and explain no later fall. */
    private static final double NEAR_PEAK = 0.95;

    private static final Duration SHORTEST_TREND = ofMinutes(2);

    /** The peak is sought only since the oldest node started, because a deployment that was stopped has not lost its users. */
    public CompletableFuture<Baseline> read(Instant runningSince, Instant now) {
        Instant from = Collections.max(List.of(now.minus(RECENT), Collections.min(List.of(runningSince, now))));
        RollupReader rollups = new RollupReader(archive);
        return rollups.fine(new TimeRange(from, now))
                .thenCombine(rollups.coarse(TimeRange.last(USUAL, now.minus(Rollup.LONG_STEP))), (recent, usual) -> {
                    List<History.Point> connections =
                            whole(recent, Figure.CONNECTIONS).toList();
                    double peak = sustainedPeak(connections);
                    Instant lastNearPeak = connections.stream()
                            .filter(step -> step.value() >= NEAR_PEAK * peak)
                            .map(History.Point::at)
                            .reduce(now, (earlier, later) -> later);
                    long closed = recent.byTime().tailMap(lastNearPeak.plusSeconds(1)).values().stream()
                            .flatMap(List::stream)
                            .mapToLong(node -> node.rollup().count(Cause.CLOSED)
                                    + node.rollup().count(Cause.NODE_STOPPED))
                            .sum();
                    return new Baseline(
                            now,
                            Math.round(peak),
                            closed,
                            medianRate(usual, Figure.FLAPS),
                            medianRate(usual, Figure.CONNECTIONS_LOST),
                            memoryGrowth(recent));
                });
    }

    /** The most in two steps running. Nodes count at slightly different moments, so one step can count a moving client twice. */
    private static double sustainedPeak(List<History.Point> steps) {
        return IntStream.range(1, steps.size())
                .mapToDouble(
                        i -> Math.min(steps.get(i - 1).value(), steps.get(i).value()))
                .max()
                .orElse(0);
    }

    /** A median, so that an incident does not become the usual level until it has lasted for half of the time. */
    private static double medianRate(RollupSteps steps, Figure figure) {
        double[] counts =
                whole(steps, figure).mapToDouble(History.Point::value).sorted().toArray();
        return counts.length < FEWEST_USUAL_STEPS
                ? 0
                : counts[(counts.length - 1) / 2] / steps.step().toSeconds();
    }

    /** The lesser of the slopes of the two halves, so that one jump is no trend. */
    private static Map<String, Double> memoryGrowth(RollupSteps steps) {
        Map<String, Double> growth = new TreeMap<>();
        for (History.Line line : steps.allLines(Figure.SHARD_MEMORY, Figure.Split.SHARD)) {
            History.Point first = line.points().get(0);
            History.Point middle = line.points().get(line.points().size() / 2);
            History.Point last = line.points().get(line.points().size() - 1);
            if (line.points().size() > 2
                    && Duration.between(first.at(), last.at()).compareTo(SHORTEST_TREND) >= 0) {
                growth.put(line.name(), Math.min(slope(first, middle), slope(middle, last)));
            }
        }
        return growth;
    }

    private static double slope(History.Point from, History.Point to) {
        return (to.value() - from.value())
                / Duration.between(from.at(), to.at()).toSeconds();
    }

    private static Stream<History.Point> whole(RollupSteps steps, Figure figure) {
        return steps.lines(figure, null).stream().flatMap(line -> line.points().stream());
    }
}
