package dev.muster.core.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.Author;
import dev.muster.core.model.UserId;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.FeatureTour;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Redis that holds another deployment, or another program's keys. */
class RedisSharingTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment().set("repair.every", "0s");

    @AutoClose
    private final TestDeployment other = new TestDeployment();

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void deploymentsInTwoDatabasesHearNothingOfEachOther(int database) {
        LocalRedis redis = SharedRedis.SINGLE.emptied();
        TestDeployment.Host production = deployment.on(redis.uri() + "/1").start("one");
        TestDeployment.Host staging = other.on(redis.uri() + "/" + database).start("one");
        production.service().befriend("viewer", "sharer");
        Client viewer = production.connect("viewer", "phone").share("exact").at(38.72, -9.14);
        Client sharer = production.connect("sharer", "phone").share("exact").at(38.721, -9.14);
        await().until(() -> viewer.nearby().containsKey("sharer"));

        Client namesake = staging.connect("sharer", "phone").share("exact").at(38.729, -9.14);
        await().until(() -> namesake.answers().size() == 2);
        List<String> channels = redis.on(redis.ports().get(0), RedisCommands::pubsubShardChannels);
        assertThat(redis.<Map<String, Long>>on(
                        redis.ports().get(0), server -> server.pubsubShardNumsub(channels.toArray(String[]::new))))
                .isNotEmpty()
                .allSatisfy((channel, listeners) ->
                        assertThat(listeners).as(channel).isOne());
        sharer.at(38.722, -9.14);

        await().until(() -> viewer.nearby().get("sharer").get("latitude").asDouble() == 38.722);
        assertThat(viewer.frames("nearby").toString()).doesNotContain("38.729");
        assertThat(channels).allMatch(channel -> channel.startsWith("muster:"));
    }

    /**
     * Node one switches to the new channels when it next reads the registry, up to a second after the old node leaves.
     */
    @Test
    void nodeThatStartsJustAsTheLastOldNodeLeavesSoonGetsEveryChange() {
        deployment
                .on(SharedRedis.SINGLE.emptied().uri() + "/1")
                .set("presence.audience", "anyone")
                .set("presence.reread", "10m");
        RedisCommands<String, String> keys =
                deployment.own(RedisClient.create(deployment.redis())).connect().sync();
        deployment.startNode("founder").close();
        keys.hset("muster:{fleet}:members", "released@1", Clock.micros(Instant.now()) + " 600000 600000 0");
        Client user = deployment.start("one").connect("u", "phone");

        keys.hdel("muster:{fleet}:members", "released@1");
        Client watcher = deployment.start("two").connect("watcher", "phone").watch("u");
        await().until(() -> watcher.stateOf("u").equals("online"));
        user.become("away");

        await().until(() -> watcher.stateOf("u").equals("away"));
    }

    @Test
    void prefixIsBeforeEveryKeyAndChannel() {
        LocalRedis redis = SharedRedis.CLUSTER.emptied();
        deployment.on(redis.uri()).set("redis.prefix", "é*:");
        FeatureTour.between(deployment.start("one"), deployment.start("two"), "a");

        for (int port : redis.primaries()) {
            assertThat(redis.<List<String>>on(port, server -> server.keys("*")))
                    .isNotEmpty()
                    .allMatch(key -> key.startsWith("é*:"));
        }
        assertThat(redis.primaries().stream()
                        .flatMap(port -> redis.on(port, RedisCommands::pubsubShardChannels).stream()))
                .isNotEmpty()
                .allMatch(channel -> channel.startsWith("é*:muster:"));
        assertThat(other.on(redis.uri())
                        .start("plain")
                        .service()
                        .get("/v1/riders/a-bo")
                        .body())
                .doesNotContain("Point");
    }

    @Test
    void prefixThatIsForgottenIsRefusedAndOneIsChangedOnlyOnceEveryNodeHasStopped() {
        Node first = deployment
                .on(SharedRedis.SINGLE.emptied().uri())
                .set("redis.prefix", "chat:")
                .startNode("one");
        deployment.set("redis.prefix", "");

        assertThatThrownBy(() -> deployment.startNode("two"))
                .hasMessageContainingAll("redis.prefix", "\"chat:\"", "one");
        Cli erase = deployment.muster("erase", "u", "--confirm", "u");
        assertThat(erase.code()).isNotZero();
        assertThat(erase.err()).contains("redis.prefix", "\"chat:\"");

        first.close();
        deployment.startNode("two");
        assertThat(deployment.muster("status").code()).isZero();
        assertThatThrownBy(() -> deployment.set("redis.prefix", "chat:").startNode("three"))
                .hasMessageContaining("two");
    }

    @Test
    void importThatForgetsThePrefixIsRefusedThoughNoNodeRuns() throws IOException {
        LocalRedis redis = SharedRedis.SINGLE.emptied();
        deployment
                .on(redis.uri())
                .set("redis.prefix", "chat:")
                .startNode("gone")
                .close();
        String edges = Files.writeString(deployment.folder().resolve("edges.csv"), "1,2\n")
                .toString();

        assertThat(deployment
                        .set("redis.prefix", "")
                        .muster("import", "friends", edges)
                        .err())
                .contains("redis.prefix", "\"chat:\"");

        assertThat(redis.<List<String>>on(redis.ports().get(0), server -> server.keys("muster:*")))
                .isEmpty();
        assertThat(deployment
                        .set("redis.prefix", "chat:")
                        .muster("import", "friends", edges)
                        .code())
                .isZero();
    }

    @Test
    void sweepKeepsToItsPrefix() {
        RedisCommands<String, String> keys = keysOfASweptRedis();
        other.on(deployment.redis()).set("redis.prefix", "b:").startNode("gone").close();
        Stream.of("account:{u}", "b:account:{u}")
                .forEach(key -> keys.hset(key, Map.of("state", "online", "revision", "5")));

        assertThat(other.muster("sweep", "--apply", "--json")
                        .json()
                        .get("repaired")
                        .asInt())
                .isOne();

        assertThat(keys.hget("b:account:{u}", "state")).isEqualTo("offline");
        assertThat(keys.hget("account:{u}", "state")).isEqualTo("online");
        assertThatThrownBy(() -> Settings.of(Map.of("redis.prefix", "{app}:")))
                .hasMessageContainingAll("redis.prefix", "braces");
    }

    @ParameterizedTest
    @ValueSource(strings = {"account:{42}", "presence:{44}:web", "loc:{7}"})
    void newDeploymentStopsAtKeysOfItsNamesUntilItHasAPrefix(String key) {
        LocalRedis redis = SharedRedis.SINGLE.emptied();
        redis.on(
                redis.ports().get(0),
                server -> server.mset(Map.of(key, "theirs", "account:42", "no name of Muster's")));
        deployment.on(redis.uri());

        for (int start = 0; start < 2; start++) {
            assertThatThrownBy(() -> deployment.startNode("one")).hasMessageContainingAll(key, "redis.prefix");
        }
        assertThat(redis.<Long>on(redis.ports().get(0), RedisCommands::dbsize)).isEqualTo(2);
        deployment.set("redis.prefix", "muster:").start("one").connect("42", "web");
    }

    @Test
    void sweepRepairAndErasureLeaveWhatIsNotInMustersShape() {
        RedisCommands<String, String> keys = keysOfASweptRedis();
        keys.hset("account:{42}", Map.of("state", "active", "balance", "10"));
        keys.hset("account:{43}", Map.of("state", "online", "owner", "billing"));
        keys.set("presence:{44}:web", "1");
        keys.set("account:{45}", "a string");
        keys.hset("account:{46}", "name", "no state");
        keys.rpush("user_devices:{47}", "a list");
        keys.sadd("user_devices:{48}", "a-push-token");
        keys.set("ws_location:{49}:web", "10.0.0.1:8080");
        keys.hset("presence:{50}:web", "a", "hash");
        keys.sadd("watchers:{51}", "ada@example.org", "bo@2");
        keys.hset("account:{52}", Map.of("state", "online", "last_seen", "1700000000"));
        keys.set("presence:{ghost}:web", "theirs");
        Map<String, String> theirs = snapshot(keys, keys.keys("[^m]*"));
        keys.hset(
                "account:{ghost}",
                Map.of("state", "online", "revision", "1700000000000000", "of_a_later_version", "x"));

        JsonNode report = deployment.muster("sweep", "--apply", "--json").json();

        assertThat(snapshot(keys, theirs.keySet())).isEqualTo(theirs);
        assertThat(report.get("passedOver").asInt()).isEqualTo(theirs.size());
        assertThat(report.get("checked").asInt()).isOne();
        assertThat(keys.hget("account:{ghost}", "state")).isEqualTo("offline");
        assertThat(deployment.muster("sweep").out()).contains("Passed over 12 keys", "redis.prefix");
        assertThatThrownBy(deployment.attach().operator(Author.here("")).repair(new UserId("42"))::join)
                .hasMessageContaining("redis.prefix");
        assertThat(Stream.of("42", "48"))
                .allMatch(user ->
                        deployment.muster("erase", user, "--confirm", user).code() == 0);
        assertThat(snapshot(keys, theirs.keySet())).isEqualTo(theirs);
    }

    @Test
    void expiryOfAnotherProgramsKeyChangesNothing() {
        RedisCommands<String, String> keys = keysOfASweptRedis();
        deployment.start("one");
        await().until(() -> !keys.pubsubChannels().isEmpty());
        keys.hset("account:{42}", Map.of("state", "active", "balance", "10"));
        keys.hset("account:{ours}", Map.of("state", "online", "revision", "5"));

        keys.set("presence:{42}:web", "1", SetArgs.Builder.px(1));
        keys.set("presence:{ours}:web", "online", SetArgs.Builder.px(500));

        await().until(() -> keys.hget("account:{ours}", "state").equals("offline"));
        assertThat(keys.hgetall("account:{42}")).isEqualTo(Map.of("state", "active", "balance", "10"));
    }

    private RedisCommands<String, String> keysOfASweptRedis() {
        LocalRedis redis = SharedRedis.SINGLE.emptied();
        deployment.on(redis.uri()).startNode("gone").close();
        return deployment.own(RedisClient.create(redis.uri())).connect().sync();
    }

    private static Map<String, String> snapshot(RedisCommands<String, String> server, Collection<String> keys) {
        return keys.stream()
                .collect(Collectors.toMap(
                        key -> key, key -> Arrays.toString(server.dump(key)) + " " + server.pttl(key)));
    }
}
