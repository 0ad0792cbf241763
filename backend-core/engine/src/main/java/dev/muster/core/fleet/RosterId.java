package dev.muster.core.fleet;

import dev.muster.core.model.NodeId;
import dev.muster.core.shard.ShardMap;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One copy of a node's roster. Copy 0 is the roster itself. The others are its {@link ShardMap spares}, which hold only
 * the entries that were made while its own shard did not answer.
 */
public record RosterId(NodeId node, int copy) {
    public static RosterId of(NodeId node) {
        return new RosterId(node, 0);
    }

    /** The roster, and then every spare that it may have. */
    public static List<RosterId> allOf(NodeId node) {
        return IntStream.range(0, ShardMap.SPARE_OFFSETS.size())
                .mapToObj(copy -> new RosterId(node, copy))
                .toList();
    }

    public int slotIn(ShardMap shards) {
        return ShardMap.slotOfCopy(shards.slotOfTag(node.toString()), copy);
    }
}
