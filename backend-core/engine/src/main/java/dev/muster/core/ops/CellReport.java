package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.Peak;
import dev.muster.core.nearby.cells.Pin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One cell, whether or not anybody is in it.
 *
 * @param load null with no node alive, and for a cell of so few users that it would point at them
 * @param version of the policies
 * @param pin the one in force, which the policy follows within seconds if a node is alive
 * @param nextPin the one that waits to start
 * @param shards the servers that carry its positions; none on the memory store
 * @param ground the deployment that a forecast for it would assume
 * @param forecast the last that was saved for it
 * @param peaks its busiest stretch under each policy since the hour of that forecast, or else in the last day
 */
@SchemaName("CellReport")
public record CellReport(
        PolicyList.CellSummary line,
        @Nullable CellLoad load,
        long version,
        @Nullable Pin pin,
        @Nullable Pin nextPin,
        List<Node> nodes,
        List<String> shards,
        Forecast.Setup ground,
        @Nullable Forecast forecast,
        List<Peak> peaks) {
    /** A living node, the version of the policies that it has adopted, and its share of the cell's load. */
    @SchemaName("CellReportNode")
    public record Node(String name, long adopted, @Nullable CellLoad load) {}

    public String cell() {
        return line.cell();
    }

    /** The nodes that have yet to adopt the current policies. */
    public List<String> behind() {
        return nodes.stream()
                .filter(node -> node.adopted() < version)
                .map(Node::name)
                .toList();
    }
}
