package dev.muster.core.ops.direct;

import static java.time.Duration.ofSeconds;

import dev.muster.core.fleet.Board;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.TopLists;
import dev.muster.core.ops.health.FleetEvidence;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What a large fleet adds up to. The node that judges health reads every report anyway, so it writes this for everybody
 * else. Its size is bounded, however many nodes there are.
 *
 * @param brief lists the nodes that most need a look
 */
public record FleetSummary(FleetView brief, Health health, TopLists top) {
    /** Copies lie evenly over the slots, so that readers load no one shard, and one that is down hides nothing. */
    static final List<Integer> SLOTS = IntStream.range(0, 6)
            .mapToObj(copy -> (2 * copy + 1) * SlotRange.COUNT / 12)
            .toList();

    static final String NAME = "summary";

    /** The list of every node does grow with the fleet, so it lies apart, in the first of the slots. */
    static final String NODES = "nodes";

    /** A little longer than it takes another node to become the judge. Without one, readers add up the reports themselves. */
    static final Duration KEPT_FOR = ofSeconds(8);

    private static final int NODES_LISTED = 16;
    private static final int FINDINGS_LISTED = 50;
    private static final int MAX_CELLS = 4_000;

    record Nodes(List<NodeView> nodes) {}

    /** {@code erased} keeps out a user who was erased after the reports were read. */
    public static CompletableFuture<Void> publish(
            FleetEvidence fleet, Health health, Predicate<UserId> erased, Board board, Executor background) {
        return Futures.done()
                .thenComposeAsync(
                        begun -> {
                            FleetView whole = FleetReports.viewOf(fleet);
                            Health worst = new Health(
                                    health.level(),
                                    health.text(),
                                    health.findings().stream()
                                            .limit(FINDINGS_LISTED)
                                            .toList());
                            String text =
                                    Json.write(new FleetSummary(brief(whole), worst, fleet.top()).without(erased));
                            return CompletableFuture.allOf(
                                    board.put(SLOTS.get(0), NODES, Json.write(new Nodes(whole.nodes())), KEPT_FOR),
                                    Futures.each(SLOTS, slot -> board.put(slot, NAME, text, KEPT_FOR)));
                        },
                        background);
    }

    FleetSummary without(Predicate<UserId> erased) {
        return new FleetSummary(brief, health, top.without(erased));
    }

    /** First those that are not live or cannot write, and then the slowest. */
    private static FleetView brief(FleetView whole) {
        List<NodeView> ranked = whole.nodes().stream()
                .sorted(Comparator.comparing(
                                (NodeView node) -> node.state() == NodeView.Life.LIVE && node.storeProblem() == null)
                        .thenComparing(NodeView::loopLag, Comparator.reverseOrder()))
                .toList();
        int listed = Math.min(NODES_LISTED, ranked.size());
        Map<NodeView.Life, Integer> omitted = new EnumMap<>(NodeView.Life.class);
        ranked.subList(listed, ranked.size()).forEach(node -> omitted.merge(node.state(), 1, Integer::sum));
        return new FleetView(
                        whole.at(),
                        whole.nodes().stream()
                                .filter(Set.copyOf(ranked.subList(0, listed))::contains)
                                .toList(),
                        whole.load(),
                        omitted.isEmpty() ? null : omitted,
                        whole.unread())
                .withHeatmap(map -> new Heatmap(CellLoad.mergedTo(MAX_CELLS, map.loads()), false));
    }
}
