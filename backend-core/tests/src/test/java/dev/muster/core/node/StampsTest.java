package dev.muster.core.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.model.Deployment;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.text.Json;
import io.lettuce.core.api.sync.RedisCommands;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StampsTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @AutoClose
    private final TestDeployment other = new TestDeployment();

    @Test
    void storesOfTwoDeploymentsAreNeverMixed() {
        String redis = SharedRedis.SINGLE.emptied().uri();
        deployment.on(redis).startNode("one");
        assertThatThrownBy(() -> other.on(redis).startNode("new")).hasMessageContaining("is new");
        other.on((String) null).startNode("embedded").close();
        assertThatThrownBy(() -> other.on(redis).startNode("stranger")).hasMessageContaining("belongs to another");
        assertThat(other.muster("sweep", "--apply").err()).contains("belongs to another");
    }

    @Test
    void newerFormatIsRefused() {
        LocalRedis redis = SharedRedis.SINGLE.emptied();
        redis.on(
                redis.ports().get(0),
                server -> server.set(
                        "muster:{fleet}:deployment", Json.write(new Deployment("1", "later", Deployment.FORMAT + 1))));
        assertThatThrownBy(() -> deployment.on(redis.uri()).startNode("one")).hasMessageContaining("Upgrade Muster");
    }

    @Test
    void attachingCreatesNothing() {
        LocalRedis redis = SharedRedis.SINGLE.emptied();
        assertThat(deployment.on(redis.uri()).muster("status").code()).isEqualTo(1);
        assertThat(deployment.data()).doesNotExist();
        assertThat(redis.<Long>on(redis.ports().get(0), RedisCommands::dbsize)).isZero();
    }
}
