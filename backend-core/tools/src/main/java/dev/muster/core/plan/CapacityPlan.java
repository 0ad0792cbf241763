package dev.muster.core.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * What a load would need, from the {@link UnitCost}s. It is a projection: nothing near a large load has been run.
 *
 * @param changesPerPublish how many changes one node gathers for another
 * @param heapBytes for the connections of one node
 * @param redisBytes over all the primaries, and the same again on their replicas
 * @param connectionsPerPrimary from the nodes
 */
public record CapacityPlan(
        Load load,
        List<Row> rows,
        double presenceCores,
        double totalCores,
        long nodes,
        int coresPerNode,
        long primaries,
        double changesPerPublish,
        long heapBytes,
        long redisBytes,
        long connectionsPerPrimary) {
    /** Each core is planned to be this busy, which leaves room for a failure and for the reconnects that follow. */
    public static final double BUSY = 0.5;

    private static final int MAX_PASSES = 20;
    private static final double HEARTBEAT_SECONDS = 30;
    private static final double POSITION_SECONDS = 30;
    private static final double REREAD_SECONDS = 300;
    private static final double GATHERING_SECONDS = 0.1;
    private static final int NODES_IN_THE_BENCHMARK = 2;
    private static final int SHARDS_THAT_A_WORKER_CHECKS = 16;
    private static final long HEAP_BYTES_PER_CONNECTION = 6_650;
    private static final long REDIS_BYTES_PER_USER = 1_100 + Load.WATCHES * 2 * 62;
    private static final long REDIS_BYTES_PER_SHARER = 800;

    /** One kind of work. The costs are for one operation. */
    public record Row(String work, boolean presence, double perSecond, double nodeMicros, double redisMicros) {
        private Row(String work, boolean presence, double perSecond, UnitCost cost) {
            this(work, presence, perSecond, cost.nodeMicros, cost.redisMicros);
        }

        @JsonProperty
        public double nodeCores() {
            return perSecond * nodeMicros / 1e6;
        }

        @JsonProperty
        public double redisCores() {
            return perSecond * redisMicros / 1e6;
        }
    }

    /** Some of the work grows with the fleet that does it, so the sum is repeated until the fleet stops growing. */
    public static CapacityPlan of(Load load, int coresPerNode) {
        CapacityPlan plan = on(load, coresPerNode, 1, 1);
        for (int pass = 1; pass < MAX_PASSES; pass++) {
            plan = on(load, coresPerNode, plan.nodes, plan.primaries);
        }
        return plan;
    }

    private static CapacityPlan on(Load load, int coresPerNode, long nodes, long primaries) {
        double nodesTold = Math.min(Load.WATCHES, nodes);
        double told = load.changes() * nodesTold;
        double perPublish = Math.max(1, told * GATHERING_SECONDS / ((double) nodes * nodes));
        double checksPerNode = primaries + (double) coresPerNode * Math.min(primaries, SHARDS_THAT_A_WORKER_CHECKS);
        List<Row> rows = List.of(
                new Row("heartbeats", true, load.users() / HEARTBEAT_SECONDS, UnitCost.HEARTBEAT),
                new Row("sessions", true, load.sessions(), UnitCost.SESSION),
                new Row("changes pushed", true, load.changes() * Load.WATCHES, UnitCost.PUSH),
                new Row(
                        "changes to a third node or more",
                        true,
                        load.changes() * Math.max(0, nodesTold - NODES_IN_THE_BENCHMARK),
                        UnitCost.LONE_DELIVERY),
                new Row("publishes of changes", true, told / perPublish, UnitCost.PUBLISH),
                new Row(
                        "watched users read again",
                        true,
                        load.users() * Load.WATCHES / REREAD_SECONDS,
                        UnitCost.REREAD),
                // A check is one command, and is costed as a heartbeat, which is two.
                new Row("checks of shards", true, nodes * checksPerNode, UnitCost.HEARTBEAT),
                new Row("positions", false, load.sharing() / POSITION_SECONDS, UnitCost.POSITION),
                new Row("chat messages", false, load.messages(), UnitCost.MESSAGE));
        double nodeCores = rows.stream().mapToDouble(Row::nodeCores).sum();
        double redisCores = rows.stream().mapToDouble(Row::redisCores).sum();
        long nodesNeeded = Math.max(1, (long) Math.ceil(nodeCores / BUSY / coresPerNode));
        return new CapacityPlan(
                load,
                rows,
                rows.stream()
                        .filter(Row::presence)
                        .mapToDouble(row -> row.nodeCores() + row.redisCores())
                        .sum(),
                nodeCores + redisCores,
                nodesNeeded,
                coresPerNode,
                Math.max(1, (long) Math.ceil(redisCores / BUSY)),
                perPublish,
                load.users() / nodesNeeded * HEAP_BYTES_PER_CONNECTION,
                load.users() * REDIS_BYTES_PER_USER + Math.round(load.sharing()) * REDIS_BYTES_PER_SHARER,
                // One for each worker, and for the main loop's commands, its subscriptions and its expiry events.
                nodesNeeded * (coresPerNode + 3));
    }
}
