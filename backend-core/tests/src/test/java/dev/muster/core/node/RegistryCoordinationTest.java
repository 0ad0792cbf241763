package dev.muster.core.node;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.model.Unavailable;
import dev.muster.core.store.redis.RedisOptions;
import dev.muster.core.store.redis.RedisStore;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.TestDeployment;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RegistryCoordinationTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @Test
    void noWriteIsDatedByTheMachinesOwnClockWhileRedisHasNotAnswered() {
        Prerequisites.redis();
        LocalRedis redis = deployment.own(LocalRedis.single());
        RedisStore live = deployment.own(RedisStore.connect(RedisOptions.at(redis.uri())));
        redis.process(redis.ports().get(0)).freeze();

        RegistryCoordination coordination = deployment.own(new RegistryCoordination(live.registry()));

        assertThatThrownBy(coordination::now).isInstanceOf(Unavailable.class);
        redis.process(redis.ports().get(0)).thaw();
        await().ignoreException(Unavailable.class).until(() -> coordination.now() != null);
    }
}
