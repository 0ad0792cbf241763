package dev.muster.core.node;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.model.Unavailable;
import dev.muster.core.store.redis.RedisOptions;
import dev.muster.core.store.redis.RedisStore;
import dev.muster.core.testing.Needs;
import dev.muster.core.testing.Signals;
import dev.muster.core.testing.Site;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RegistryCoordinationTest {
    @AutoClose
    private final Site site = new Site();

    @Test
    void noWriteIsDatedByTheMachinesOwnClockWhileRedisHasNotAnswered() {
        Needs.redis();
        LocalRedis redis = site.own(LocalRedis.single());
        RedisStore live = site.own(RedisStore.connect(RedisOptions.at(redis.uri())));
        Signals.freeze(redis.process(redis.ports().get(0)));

        RegistryCoordination coordination = site.own(new RegistryCoordination(live.registry()));

        assertThatThrownBy(coordination::now).isInstanceOf(Unavailable.class);
        Signals.thaw(redis.process(redis.ports().get(0)));
        await().ignoreException(Unavailable.class).until(() -> coordination.now() != null);
    }
}
