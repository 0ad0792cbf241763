package dev.muster.core.ops.direct;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.Cause;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.History;
import dev.muster.core.report.Rollup;
import dev.muster.core.telemetry.ClientCounts;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every node's roll-ups over some time, and the figures that can be drawn from them. */
record RollupSteps(Duration step, SortedMap<Instant, List<OfNode>> byTime, boolean truncated) {
    private static final String WHOLE = "";

    /** How long after a step begins every node has written it. Each does so at its own moment, within a second of its end. */
    private static final Duration WRITTEN_AFTER = Rollup.STEP.plusSeconds(2);

    record OfNode(String node, Rollup rollup) {}

    /** Leaves out the latest step if some nodes have yet to write it, because their missing share would show as a drop. */
    RollupSteps completeAt(Instant now) {
        if (byTime.size() < 2 || !now.isBefore(byTime.lastKey().plus(WRITTEN_AFTER))) {
            return this;
        }
        SortedMap<Instant, List<OfNode>> earlier = byTime.headMap(byTime.lastKey());
        return nodesInLast(byTime) < nodesInLast(earlier) ? new RollupSteps(step, earlier, truncated) : this;
    }

    private static int nodesInLast(SortedMap<Instant, List<OfNode>> steps) {
        return requireNonNull(steps.get(steps.lastKey())).size();
    }

    /** One line for the whole fleet, or one for each node, shard or client if the figure can be split so. */
    List<History.Line> lines(Figure figure, Figure.@Nullable Split by) {
        return lines(figure, by, History.MAX_LINES);
    }

    List<History.Line> allLines(Figure figure, Figure.Split by) {
        return lines(figure, by, Integer.MAX_VALUE);
    }

    private List<History.Line> lines(Figure figure, Figure.@Nullable Split wanted, int limit) {
        Figure.Split by = wanted != null && figure.splits().contains(wanted) ? wanted : null;
        BinaryOperator<Double> merge = figure.unit() == Figure.Unit.MILLISECONDS ? Math::max : Double::sum;
        Map<String, SortedMap<Instant, Double>> byName = new TreeMap<>();
        byTime.forEach((at, nodes) -> values(figure, by, nodes)
                .forEach(value -> byName.computeIfAbsent(by == null ? WHOLE : value.name(), first -> new TreeMap<>())
                        .merge(at, value.value(), merge)));
        if (by == Figure.Split.CLIENT) {
            // A roll-up leaves out a client with nothing to show, which is a zero and not a gap.
            Set<Instant> measured = byName.values().stream()
                    .flatMap(line -> line.keySet().stream())
                    .collect(Collectors.toSet());
            byName.values().forEach(line -> measured.forEach(at -> line.putIfAbsent(at, 0.0)));
        }
        return withinLimit(byName, limit, merge).entrySet().stream()
                .map(line -> new History.Line(
                        figure,
                        line.getKey(),
                        line.getValue().entrySet().stream()
                                .map(point -> new History.Point(point.getKey(), point.getValue()))
                                .toList()))
                .toList();
    }

    static double seconds(List<OfNode> nodes) {
        return nodes.stream().mapToDouble(node -> node.rollup().seconds()).max().orElseThrow();
    }

    private record Value(String name, double value) {}

    private static Stream<Value> values(Figure figure, Figure.@Nullable Split by, List<OfNode> nodes) {
        if (by == Figure.Split.CLIENT) {
            return nodes.stream().flatMap(node -> ofClients(figure, node.rollup()));
        } else if (figure.splits().contains(Figure.Split.SHARD) && by != Figure.Split.NODE) {
            return ofShards(figure, nodes);
        }
        double seconds = figure.unit() == Figure.Unit.PER_SECOND ? seconds(nodes) : 1;
        return nodes.stream()
                .flatMap(node -> Stream.ofNullable(ofNode(figure, node.rollup()))
                        .map(value -> new Value(node.node(), value.doubleValue() / seconds)));
    }

    private static @Nullable Number ofNode(Figure figure, Rollup rollup) {
        return switch (figure) {
            case CONNECTIONS -> rollup.connections();

            case CONNECTIONS_LOST -> rollup.count(Cause.BROKEN) + rollup.count(Cause.EXPIRED);
            case FLAPS -> rollup.count(Count.FLAPS);
            case FAILED_HEARTBEATS -> rollup.count(Count.HEARTBEATS_FAILED);
            case REFUSED_HELLOS -> rollup.count(Count.HELLOS_REFUSED);
            case RATE_LIMITED -> rollup.count(Count.FRAMES_REFUSED) + rollup.count(Count.REQUESTS_RATE_LIMITED);
            case LEASES_EXPIRED -> rollup.count(Cause.EXPIRED);
            case PRESENCE_DELAY -> worst(rollup, Timing.PRESENCE_DELAY);
            case POSITION_DELAY -> worst(rollup, Timing.POSITION_DELAY);
            case MESSAGE_DELAY -> worst(rollup, Timing.MESSAGE_DELAY);
            case ROOM_DELAY -> worst(rollup, Timing.ROOM_DELAY);
            case LOOP_LAG -> worst(rollup, Timing.LOOP_LAG);
            case SHARD_LATENCY -> worst(rollup, Timing.STORE_LATENCY);
            default -> figure.rateOf().map(rollup::count).orElse(null);
        };
    }

    private static @Nullable Double worst(Rollup rollup, Timing timing) {
        return rollup.worstMicros() == null ? null : millis(rollup.worstMicros().get(timing.word()));
    }

    private static @Nullable Double millis(@Nullable Long micros) {
        return micros == null ? null : micros / 1e3;
    }

    private static Stream<Value> ofClients(Figure figure, Rollup rollup) {
        Map<String, ClientCounts.Figures> clients = rollup.clients();
        if (clients == null) {
            return Stream.of(new Value(
                    ClientCounts.UNNAMED, requireNonNull(ofNode(figure, rollup)).doubleValue()));
        }
        return clients.entrySet().stream()
                .map(client -> new Value(
                        client.getKey(),
                        switch (figure) {
                            case CONNECTIONS -> client.getValue().connections();
                            case FLAPS -> client.getValue().flaps();
                            default -> client.getValue().lost();
                        }));
    }

    /** Several nodes measure one shard, so its figure is the highest of theirs. */
    private static Stream<Value> ofShards(Figure figure, List<OfNode> nodes) {
        Map<String, Rollup.ShardFigures> shards = new TreeMap<>();
        nodes.stream()
                .flatMap(node -> Stream.ofNullable(node.rollup().shards()))
                .forEach(seen ->
                        seen.forEach((shard, figures) -> shards.merge(shard, figures, Rollup.ShardFigures::max)));
        return shards.entrySet().stream()
                .flatMap(shard -> Stream.<Number>ofNullable(
                                switch (figure) {
                                    case SHARD_MEMORY -> shard.getValue().memoryBytes();
                                    case SHARD_COMMANDS -> shard.getValue().commandsPerSecond();
                                    default -> millis(shard.getValue().latencyMicros());
                                })
                        .map(value -> new Value(shard.getKey(), value.doubleValue())));
    }

    private static Map<String, SortedMap<Instant, Double>> withinLimit(
            Map<String, SortedMap<Instant, Double>> lines, int limit, BinaryOperator<Double> merge) {
        if (lines.size() <= limit) {
            return lines;
        }
        List<String> lowest = lines.entrySet().stream()
                .sorted(Comparator.comparingDouble(
                        line -> -Collections.max(line.getValue().values())))
                .skip(limit - 1)
                .map(Map.Entry::getKey)
                .toList();
        Map<String, SortedMap<Instant, Double>> kept = new LinkedHashMap<>(lines);
        SortedMap<Instant, Double> rest = new TreeMap<>();
        lowest.forEach(name -> requireNonNull(kept.remove(name)).forEach((at, value) -> rest.merge(at, value, merge)));
        kept.put("(" + lowest.size() + " others)", rest);
        return kept;
    }
}
