package dev.muster.core.faults;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.TestDeployment;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** Redis rejects one user's operations, and would go on doing so. */
class PermanentErrorTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment()
            .set("presence.audience", "anyone")
            .set("presence.heartbeat", "60s")
            .set("presence.lease", "120s")
            .set("repair.every", "0s");

    @BeforeAll
    static void needsRedis() {
        Prerequisites.redis();
    }

    @Test
    @Execution(CONCURRENT)
    void keyOfAnotherTypeIsLoggedOnceCountedAndNotRetried() {
        LocalRedis redis = deployment.own(LocalRedis.single());
        TestDeployment.Host node = deployment.on(redis.uri()).launch("one");
        Client broken = node.connect("broken", "phone");
        Client healthy = node.connect("healthy", "phone");
        Client watcher = node.connect("watcher", "phone").watch("healthy");
        await().until(() -> watcher.stateOf("healthy").equals("online"));

        redis.on(redis.ports().get(0), server -> server.set("account:{broken}", "text"));
        broken.become("away");
        watcher.watch("healthy", "broken");
        healthy.become("away");
        await().until(() ->
                watcher.stateOf("healthy").equals("away") && !broken.answers().isEmpty());
        broken.socket().close();

        assertThat(broken.lastAnswer().get("code").asText()).isEqualTo("internal");
        assertThat(node.service().get("/v1/users/broken/presence").status()).isEqualTo(500);
        AtomicLong errors = new AtomicLong();
        await().during(ofSeconds(3))
                .until(() -> errors.getAndSet(node.metric("muster_store_errors_total")) == errors.get());
        assertThat(errors.get()).isPositive();
        assertThat(node.metric("muster_backlog") + node.metric("muster_retries_total"))
                .isZero();
        assertThat(node.process().output().lines().filter(line -> line.contains("ERROR")))
                .singleElement()
                .asString()
                .contains("another type");
    }
}
