package dev.muster.core.testing;

import dev.muster.core.local.LocalRedis;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The Redis servers that the tests in one JVM share. A test that kills or freezes a server starts its own. */
public enum SharedRedis {
    SINGLE,
    CLUSTER;

    private static final Map<SharedRedis, LocalRedis> RUNNING = new ConcurrentHashMap<>();

    /** Returns the running server or cluster, after deleting all its keys. */
    public LocalRedis emptied() {
        Prerequisites.redis();
        LocalRedis redis = RUNNING.computeIfAbsent(
                this,
                kind -> AtExit.close(
                        kind == SINGLE ? LocalRedis.single("--notify-keyspace-events", "Ex") : LocalRedis.cluster()));
        redis.primaries().forEach(port -> redis.on(port, RedisCommands::flushall));
        return redis;
    }
}
