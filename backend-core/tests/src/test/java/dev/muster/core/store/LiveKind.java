package dev.muster.core.store;

import dev.muster.core.loop.Clock;
import dev.muster.core.store.memory.MemoryStore;
import dev.muster.core.store.redis.RedisOptions;
import dev.muster.core.store.redis.RedisStore;
import dev.muster.core.testing.AtExit;
import dev.muster.core.testing.SharedRedis;
import java.util.EnumMap;
import java.util.Map;

/** The live stores that every contract runs against. */
enum LiveKind {
    MEMORY,
    REDIS,
    REDIS_CLUSTER;

    private static final Map<LiveKind, LiveStore> OPEN = new EnumMap<>(LiveKind.class);

    LiveStore emptied() {
        if (this == MEMORY) {
            return new MemoryStore(Clock.system());
        }
        String uri = (this == REDIS ? SharedRedis.SINGLE : SharedRedis.CLUSTER)
                .emptied()
                .uri();
        return OPEN.computeIfAbsent(this, kind -> AtExit.close(RedisStore.connect(RedisOptions.at(uri))));
    }
}
