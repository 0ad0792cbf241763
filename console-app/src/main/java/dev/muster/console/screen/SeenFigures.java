package dev.muster.console.screen;

import dev.muster.console.data.FeedHistory;
import dev.muster.console.data.SharedFeeds;
import dev.muster.core.ops.Fanout;
import dev.muster.core.ops.Figure;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.ShardsView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The figures that this console has seen for itself, for when the stored ones cannot be had. */
record SeenFigures(SharedFeeds sharedFeeds) {
    /** Returns a line for each node or shard, or one with no name for the whole. Empty if no live view has the figure. */
    Map<String, List<FeedHistory.Point>> lines(Figure figure, Figure.@Nullable Split by) {
        if (by == Figure.Split.CLIENT) {
            return Map.of();
        }
        return switch (figure) {
            case CONNECTIONS ->
                by == null
                        ? ofTotals(FleetView.Totals::connections)
                        : ofNodes(by, node -> (double) node.connections(), Double::sum);
            case HEARTBEATS ->
                by == null
                        ? ofTotals(FleetView.Totals::heartbeatsPerSecond)
                        : ofNodes(by, NodeView::heartbeatsPerSecond, Double::sum);
            case PUSHES ->
                by == null
                        ? ofTotals(FleetView.Totals::pushesPerSecond)
                        : ofNodes(by, NodeView::pushesPerSecond, Double::sum);
            case LOOP_LAG -> ofNodes(by, node -> millis(node.loopLag()), Math::max);
            case SHARD_MEMORY -> ofShards(by, ShardsView.Figures::memoryBytes);
            case SHARD_COMMANDS -> ofShards(by, ShardsView.Figures::opsPerSecond);
            case CHANGES -> ofFanout(by, fanout -> fanout.perSecond().changes());
            case WATCHERS_CONCERNED -> ofFanout(by, fanout -> fanout.perSecond().watchers());
            case CHANGES_PUSHED -> ofFanout(by, fanout -> fanout.perSecond().pushed());
            case PUSHES_DROPPED -> ofFanout(by, fanout -> fanout.perSecond().dropped());
            case POSITIONS_HELD ->
                ofFanout(by, fanout -> fanout.locationsPerSecond().held());
            case POSITION_PUBLISHES ->
                ofFanout(by, fanout -> fanout.locationsPerSecond().publishes());
            case POSITION_DELIVERIES ->
                ofFanout(by, fanout -> fanout.locationsPerSecond().deliveries());
            case NEARBY_PUSHES ->
                ofFanout(by, fanout -> fanout.locationsPerSecond().pushed());
            case MESSAGES_SENT ->
                ofFanout(by, fanout -> fanout.messagesPerSecond().sent());
            case MESSAGES_DELIVERED ->
                ofFanout(by, fanout -> fanout.messagesPerSecond().delivered());
            case NOTIFICATIONS ->
                ofFanout(by, fanout -> fanout.messagesPerSecond().notified());
            default -> Map.of();
        };
    }

    /** A large fleet's view lists only a few of the nodes, so their sum will not do. */
    private Map<String, List<FeedHistory.Point>> ofTotals(Function<FleetView.Totals, Number> value) {
        return Map.of("", sharedFeeds.wholeLoadHistory(load -> value.apply(load.totals())));
    }

    /** The console sees these only for the whole fleet. */
    private Map<String, List<FeedHistory.Point>> ofFanout(Figure.@Nullable Split by, Function<Fanout, Number> value) {
        return by == null ? Map.of("", sharedFeeds.wholeLoadHistory(load -> value.apply(load.fanout()))) : Map.of();
    }

    private Map<String, List<FeedHistory.Point>> ofNodes(
            Figure.@Nullable Split by, Function<NodeView, Double> value, BinaryOperator<Double> together) {
        Stream<String> names = sharedFeeds.fleet().value().stream()
                .flatMap(fleet -> fleet.nodes().stream())
                .map(NodeView::name);
        return each(
                by,
                names,
                wanted -> sharedFeeds
                        .fleetHistory()
                        .wholeSeries(fleet -> fleet.nodes().stream()
                                .filter(node -> node.state().isRunning() && wanted.test(node.name()))
                                .map(value)
                                .reduce(together)));
    }

    /** A sum is unknown while any of its shards is. */
    private Map<String, List<FeedHistory.Point>> ofShards(
            Figure.@Nullable Split by, Function<ShardsView.Figures, @Nullable Number> value) {
        Stream<String> names = sharedFeeds.shards().value().stream()
                .flatMap(SeenFigures::primaries)
                .map(ShardsView.Server::address);
        return each(
                by,
                names,
                wanted -> sharedFeeds
                        .shardsHistory()
                        .wholeSeries(view -> primaries(view)
                                .filter(server -> wanted.test(server.address()))
                                .map(server -> Optional.ofNullable(server.figures())
                                        .map(value)
                                        .map(Number::doubleValue)
                                        .orElse(Double.NaN))
                                .reduce(Double::sum)));
    }

    private static Map<String, List<FeedHistory.Point>> each(
            Figure.@Nullable Split by,
            Stream<String> names,
            Function<Predicate<String>, List<FeedHistory.Point>> line) {
        Map<String, List<FeedHistory.Point>> lines = new TreeMap<>();
        (by == null ? Stream.of("") : names.distinct())
                .forEach(name -> lines.put(name, line.apply(each -> by == null || each.equals(name))));
        return lines;
    }

    private static Stream<ShardsView.Server> primaries(ShardsView view) {
        return view.shards().stream().filter(shard -> shard.slotCount() > 0).map(ShardsView.Shard::primary);
    }

    private static double millis(Duration time) {
        return time.toNanos() / 1e6;
    }
}
