package dev.muster.core.plan;

import dev.muster.core.ops.Forecast;

/**
 * What one operation costs a node and Redis, in microseconds of CPU time. Each is the median that a benchmark gave for {@code
 * docs/performance.md}, so change the two together.
 */
enum UnitCost {
    /** {@code heartbeats}. */
    HEARTBEAT(42, 4),
    /** {@code sessions}. */
    SESSION(1_940, 627),
    /** {@code changes}: one push, with its share of a change that 15 watch on two nodes. */
    PUSH(39.6, 9.3),
    /** {@code watches}: a change for a node that has one watcher of it. */
    LONE_DELIVERY(34.4, 5.6),
    /** {@code watches}. */
    REREAD(66.7, 8.4),
    /** {@code stadium}: a position under the {@code direct} policy is 42 messages on nodes, and 22 on Redis. */
    POSITION(42 * 1e6 / Forecast.NODE_MESSAGES, 22 * 1e6 / Forecast.SHARD_MESSAGES),
    /** {@code messages}, on Cassandra at 300 a second. */
    MESSAGE(2_470, 146),
    /** By the same rates as a position: a publish is one message for its sender, one for its receiver, and two for Redis. */
    PUBLISH(2 * 1e6 / Forecast.NODE_MESSAGES, 2 * 1e6 / Forecast.SHARD_MESSAGES);

    final double nodeMicros;
    final double redisMicros;

    UnitCost(double nodeMicros, double redisMicros) {
        this.nodeMicros = nodeMicros;
        this.redisMicros = redisMicros;
    }
}
