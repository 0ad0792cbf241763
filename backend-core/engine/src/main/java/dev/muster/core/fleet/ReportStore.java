package dev.muster.core.fleet;

import static java.time.Duration.ofMinutes;

import dev.muster.core.model.NodeId;
import dev.muster.core.shard.ShardMap;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Where the nodes' reports are. A small fleet keeps them in the registry, where one command reads them all and an older
 * version looks for them. In a large one, each lies on its node's own shard.
 */
public record ReportStore(Registry registry, Board board, ShardMap shards) {
    /** A dead node's report is shown until it is reaped, which removes it. */
    private static final Duration KEPT_FOR = ofMinutes(10);

    /** A report, and whether it lies in the registry. */
    public record Stored(String text, boolean inRegistry) {}

    public CompletableFuture<Void> put(NodeId node, Stored report) {
        return report.inRegistry()
                ? registry.putReport(node, report.text())
                : board.put(slotOf(node), nameOf(node), report.text(), KEPT_FOR);
    }

    public CompletableFuture<Void> remove(NodeId node, boolean fromRegistry) {
        return fromRegistry ? registry.putReport(node, "") : board.remove(slotOf(node), nameOf(node));
    }

    /** Empty if the node has none there. */
    public CompletableFuture<Optional<String>> onItsShard(NodeId node) {
        return board.get(slotOf(node), nameOf(node));
    }

    private int slotOf(NodeId node) {
        return shards.slotOfTag(node.toString());
    }

    private static String nameOf(NodeId node) {
        return "report:" + node;
    }
}
