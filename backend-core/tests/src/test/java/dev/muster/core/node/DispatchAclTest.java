package dev.muster.core.node;

import dev.muster.core.testing.Http;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.testing.Shapes;
import org.junit.jupiter.api.Test;
import dev.muster.core.model.Position;
import dev.muster.core.ops.Inspector;
import dev.muster.core.testing.Client;
import java.io.IOException;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.model.DropReason;
import dev.muster.core.testing.WebhookReceiver;
import dev.muster.core.model.RiderStatus;
import org.junit.jupiter.api.AutoClose;
import dev.muster.core.model.UserId;
import dev.muster.core.geo.Box;
import dev.muster.core.model.Author;
import java.util.stream.Stream;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Instant;
import dev.muster.core.riders.DroppedReport;
import dev.muster.core.testing.Acl;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.ZoneQueries;
import dev.muster.core.model.ZoneName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
/** Dispatch on a Redis whose node has the manual's ACL, and whose viewer and operator have only the first release's. */
class DispatchAclTest {
    private static final UserId RIDER = new UserId("r");
    private static final ZoneName ZONE = new ZoneName("z");

    @AutoClose
    private final TestDeployment deployment = new TestDeployment().variable("MUSTER_REDIS_PASSWORD", Acl.PASSWORD);

    private final LocalRedis redis = deployment.own(LocalRedis.single());

    @Test
    void nodeViewerAndOperatorNeedNoMore() throws IOException {
        WebhookReceiver receiver = new WebhookReceiver(deployment.set("events.types", "zone"));
        TestDeployment.Host node = as("muster-node").start("one");
        Operator operator = as("muster-operator").attach().operator(new Author("sre", ""));
        operator.saveZone(ZONE, Client.tree(Shapes.box(0, 0, 2, 2))).join();
        node.service().send("PUT", "/v1/riders/r/tags", "{'tags':['van']}");
        Http phone = new Http(node.api(), TestDeployment.token("r"));
        Stream.of(0, 60, 86_400).forEach(ago -> phone.get("/v1/track/osmand?lat=1&lon=1&timestamp=" + (Instant.now().getEpochSecond() - ago)));
        await().until(() -> !phone.get("/v1/track/osmand?lat=1&lon=1").body().isEmpty() && receiver.consumer.events("zone").size() == 1);

        Inspector viewer = as("muster-viewer").attach().inspector();
        assertThat(viewer.riders().nearest(new Position(1, 1), "van", ZONE).join().riders()).hasSize(1);
        assertThat(viewer.riders().matching("van", RiderStatus.ONLINE).join().latest())
                .hasSize(1)
                .isEqualTo(viewer.riders().inZone(ZONE, "van", null).join().latest());
        assertThat(viewer.riders().page(RIDER).join().dropped()).map(DroppedReport::reason).containsExactly(DropReason.TOO_OLD);
        assertThat(viewer.zones().inView(new Box(-1, -1, 1, 1)).join().zones()).map(ZoneQueries.OnMap::riders).containsExactly(1L);
        assertThat(operator.erase(RIDER).join().complete()).isTrue();
        assertThat(redis.on(redis.ports().get(0), RedisCommands::aclLog).stream())
                .map(denial -> denial.get("object"))
                .as("It may try MGET, and does without")
                .isSubsetOf("mget");
    }

    private TestDeployment as(String user) throws IOException { return deployment.on(Acl.create(redis, user, user.equals("muster-node") ? Acl.inTheManual(user) : Acl.asReleased(user)));
    }
}
