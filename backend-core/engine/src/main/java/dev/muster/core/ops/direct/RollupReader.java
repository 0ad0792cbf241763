package dev.muster.core.ops.direct;

import static java.time.Duration.ofHours;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.archive.Archive;
import dev.muster.core.model.Cause;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.History;
import dev.muster.core.ops.HistoryQuery;
import dev.muster.core.ops.Rates;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.report.Rollup;
import dev.muster.core.telemetry.Count;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Reads the archive's roll-ups. */
record RollupReader(Archive archive) {
    private static final int MAX_ROLLUPS = 200_000;
    private static final Duration FINE_UP_TO = ofHours(2);

    CompletableFuture<Rates> rates(TimeRange range) {
        return read(range)
                .thenApply(steps -> steps.completeAt(range.to()))
                .thenApply(steps -> new Rates(
                        steps.step(),
                        steps.byTime().entrySet().stream()
                                .map(step -> sample(step.getKey(), step.getValue()))
                                .toList(),
                        steps.truncated() ? true : null));
    }

    CompletableFuture<History> history(TimeRange range, HistoryQuery query) {
        List<Figure> figures = query.figures();
        return read(range)
                .thenApply(steps -> steps.completeAt(range.to()))
                .thenApply(steps -> new History(
                        steps.step(),
                        figures.stream()
                                .flatMap(figure -> steps.lines(figure, query.by()).stream())
                                .toList(),
                        steps.truncated() ? true : null));
    }

    CompletableFuture<RollupSteps> fine(TimeRange range) {
        return read(Archive.Series.ROLLUPS, Rollup.STEP, range);
    }

    CompletableFuture<RollupSteps> coarse(TimeRange range) {
        return read(Archive.Series.LONG_ROLLUPS, Rollup.LONG_STEP, range);
    }

    /** A long range that holds only a short time of figures is read in fine steps too. */
    private CompletableFuture<RollupSteps> read(TimeRange range) {
        if (range.length().compareTo(FINE_UP_TO) <= 0) {
            return fine(range);
        }
        return coarse(range).thenCompose(steps -> {
            TimeRange filled = steps.byTime().isEmpty()
                    ? range
                    : new TimeRange(
                            steps.byTime().firstKey(), steps.byTime().lastKey().plus(Rollup.LONG_STEP));
            return filled.length().compareTo(FINE_UP_TO) <= 0 ? fine(filled) : completedFuture(steps);
        });
    }

    private CompletableFuture<RollupSteps> read(Archive.Series series, Duration step, TimeRange range) {
        return archive.read(series, Rollup.startOf(range.from(), step), range.to(), MAX_ROLLUPS)
                .thenApply(entries -> new RollupSteps(
                        step,
                        entries.stream()
                                .collect(Collectors.groupingBy(
                                        Archive.Entry::at,
                                        TreeMap::new,
                                        Collectors.mapping(RollupReader::parse, Collectors.toList()))),
                        entries.size() == MAX_ROLLUPS));
    }

    private static RollupSteps.OfNode parse(Archive.Entry entry) {
        return new RollupSteps.OfNode(
                NodeId.parse(entry.id()).map(NodeId::name).orElse(entry.id()), entry.as(Rollup.class));
    }

    private static Rates.Sample sample(Instant at, List<RollupSteps.OfNode> nodes) {
        double seconds = RollupSteps.seconds(nodes);
        ToLongFunction<WireEnum> total = count ->
                nodes.stream().mapToLong(node -> node.rollup().count(count)).sum();
        return new Rates.Sample(
                at,
                nodes.stream().mapToLong(node -> node.rollup().connections()).sum(),
                total.applyAsLong(Count.HEARTBEATS) / seconds,
                total.applyAsLong(Count.PUSHES) / seconds,
                total.applyAsLong(Count.HEARTBEATS_FAILED),
                total.applyAsLong(Count.FLAPS),
                total.applyAsLong(Cause.EXPIRED));
    }
}
