package dev.muster.core.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.testing.Shapes;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.testing.WebhookReceiver;
import java.io.IOException;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Crossings through a killed process, with a real receiver. */
class ZoneFaultsTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment().set("events.types", "zone");

    private final WebhookReceiver receiver = new WebhookReceiver(deployment);

    ZoneFaultsTest() throws IOException {}

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nextNodeSendsInOrderWhatAKilledOneHadNotAndKnowsItsZonesAndTags(boolean onRedis) {
        if (onRedis) {
            deployment.on(SharedRedis.CLUSTER.emptied().uri());
        }
        TestDeployment.Host doomed = deployment.launch("doomed");
        assertThat(doomed.service()
                        .send("PUT", "/v1/zones/depot", Shapes.box(0, 0, 1, 1))
                        .status())
                .isEqualTo(204);
        doomed.service().send("PUT", "/v1/riders/r/tags", "{'tags':['van']}");
        receiver.down = true;
        DoubleStream.of(0.5, 2, 0.5).forEach(longitude -> ping(doomed, longitude));

        doomed.process().close();
        receiver.down = false;
        TestDeployment.Host next = deployment.start("next");
        assertThat(next.service()
                        .get("/v1/dispatch/nearest?latitude=0.5&longitude=0.5&tags=van&zone=depot")
                        .body())
                .contains("\"r\"");
        DoubleStream.of(0.6, 2).forEach(longitude -> ping(next, longitude));

        await().untilAsserted(() -> assertThat(receiver.consumer.events("zone"))
                .map(event -> event.get("change").asText())
                .containsExactly("enter", "exit", "enter", "exit"));
    }

    private static void ping(TestDeployment.Host node, double longitude) {
        assertThat(node.service()
                        .send(
                                "PATCH",
                                "/v1/riders/r",
                                "{'status':'online','latitude':0.5,'longitude':" + longitude + "}")
                        .status())
                .isEqualTo(200);
    }
}
