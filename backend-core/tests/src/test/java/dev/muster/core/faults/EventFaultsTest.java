package dev.muster.core.faults;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.model.Author;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.store.LiveStore;
import dev.muster.core.store.redis.RedisOptions;
import dev.muster.core.store.redis.RedisStore;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.EventConsumer;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.testing.WebhookReceiver;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Events and rooms through a killed process, on a real Redis Cluster and with a real receiver. */
class EventFaultsTest {
    @AutoClose
    private final TestDeployment deployment =
            new TestDeployment().set("repair.every", "0s").set("events.queue", 8);

    private final LocalRedis redis = SharedRedis.CLUSTER.emptied();
    private final WebhookReceiver receiver = new WebhookReceiver(deployment.on(redis.uri()));
    private final EventConsumer backend = receiver.consumer;

    EventFaultsTest() throws IOException {}

    @Test
    void receiverThatWasDownWhileANodeWasKilledEndsWithTheTruthAndSoDoesARoom() {
        TestDeployment.Host survivor = deployment.start("survivor");
        TestDeployment.Host doomed = deployment.launch("doomed");
        Client stays = survivor.connect("stays", "phone").join("lobby", "{}");
        doomed.connect("killed", "phone").join("lobby", "{'typing':true}");
        List<String> leavers = IntStream.range(0, 20).mapToObj(n -> "left" + n).toList();
        List<Client> phones =
                leavers.stream().map(user -> doomed.connect(user, "phone")).toList();
        await().until(() ->
                leavers.stream().allMatch(user -> backend.stateOf(user).equals("online"))
                        && backend.stateOf("killed").equals("online")
                        && stays.countOf("lobby") == 2);

        receiver.down = true;
        phones.forEach(phone -> phone.socket().close());
        await().until(() -> deployment
                        .muster("sweep", "--json")
                        .json()
                        .at("/findings/unsent")
                        .asInt()
                == leavers.size());
        doomed.process().close();
        await().until(() -> survivor.metric("muster_nodes_reaped_total") == 1);
        assertThat(stays.membersOf("lobby")).containsOnlyKeys("stays");
        receiver.down = false;

        await().until(() -> Stream.concat(leavers.stream(), Stream.of("killed"))
                .allMatch(user -> backend.statesOf(user).equals(List.of("online", "offline"))));
        assertThat(backend.stateOf("stays")).isEqualTo("online");
        await().until(() -> deployment
                .muster("sweep", "--json")
                .json()
                .get("findings")
                .valueStream()
                .allMatch(count -> count.asInt() == 0));
    }

    @Test
    void operatorsRepairReachesTheReceiverAndAnEmptiedRedisIsFollowedByAResync() {
        TestDeployment.Host node = deployment.start("one");
        receiver.listsAt = node.service();
        node.connect("stays", "phone");
        LiveStore direct = deployment.own(RedisStore.connect(RedisOptions.at(redis.uri())));
        await().until(() -> backend.events("resync").size() == 1);
        String ghost = "repaired";
        direct.leases()
                .take(
                        new LeaseStore.Claim(
                                new UserId(ghost), new DeviceId("phone"), new Route(new NodeId("gone", 1), 1)),
                        State.ONLINE,
                        ofMillis(1),
                        Instant.now(),
                        Cause.CONNECTED,
                        1)
                .join();
        backend.take(Client.tree("{'type':'presence','user':%s,'state':'online','revision':1}", ghost));

        deployment
                .attach()
                .operator(new Author("test", ""))
                .repair(new UserId("repaired"))
                .join();
        await().until(() -> backend.statesOf("repaired").equals(List.of("online", "offline")));

        backend.take(Client.tree("{'type':'presence','user':'vanished','state':'online','revision':1}"));
        SharedRedis.CLUSTER.emptied();
        await().until(() -> backend.stateOf("vanished").equals("offline"));
        assertThat(backend.stateOf("stays")).isEqualTo("online");
    }
}
