package dev.muster.core.store.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.local.Ports;
import dev.muster.core.testing.LocalSentinel;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.TestDeployment;
import io.lettuce.core.RedisClient;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SentinelsTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    /**
     * A single sentinel with an older epoch has been cut off, and is ignored. If most have an older epoch, they were
     * set up again, and are believed.
     */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void anEarlierFailoverIsBelievedOnlyFromAMajority(int behind) throws IOException {
        Prerequisites.redis();
        int earlier = Ports.free();
        int later = Ports.free();
        LocalSentinel informed = LocalSentinel.start(deployment, later, 5);
        StringBuilder address = new StringBuilder("redis-sentinel://127.0.0.1:" + informed.port());
        for (int i = 0; i < 2; i++) {
            address.append(",127.0.0.1:")
                    .append(
                            i < behind
                                    ? LocalSentinel.start(deployment, earlier, 4)
                                            .port()
                                    : Ports.free());
        }
        Sentinels sentinels = deployment.own(
                new Sentinels(deployment.own(RedisClient.create()), RedisAddress.parse(address + "#main")));
        assertThat(sentinels.primary().join().port()).isEqualTo(later);

        informed.process().close();

        assertThat(sentinels.primary().join().port()).isEqualTo(behind == 1 ? later : earlier);
    }
}
