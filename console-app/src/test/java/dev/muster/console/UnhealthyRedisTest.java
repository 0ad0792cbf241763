package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.connect.SavedProfile;
import dev.muster.console.screen.ScreenName;
import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The console attached to a Redis server that is frozen, empty, full or misconfigured. */
class UnhealthyRedisTest extends SingleRedisFixture {
    @Test
    void frozenServerMakesValuesStaleAndTurnsActionsOffUntilItThaws() {
        leaveAGhost();
        attach(ScreenName.USERS).unlock("eu-1");
        long writes = writeCount();

        redis.process(port).freeze();
        try {
            await().until(() -> console.isOff("Repair this user"));
            console.runFromPalette("Repair this user");
            console.awaitResult("refused", "Actions are off");
            console.go(ScreenName.NODES);
            await().untilAsserted(() -> assertThat(console.text("#freshness")).matches("Stale: \\d+ s old.*"));
        } finally {
            redis.process(port).thaw();
        }

        console.awaitText("#freshness", "Partial: no node is alive");
        assertThat(writeCount()).isEqualTo(writes);
        console.go(ScreenName.USERS);
        console.click("Repair this user");
        console.awaitResult("Repair this user: done");
        console.go(ScreenName.TIMELINE);
        console.awaitText("#events", "Unlock the console", "Repair user", "Ticket 7");
    }

    @Test
    void redisWithNoDeploymentShowsItsShardsAndSaysSoElsewhere() {
        console.open(
                console.launchers.attach().forProfile(SavedProfile.direct("p", redis.uri(), null)),
                ScreenName.SHARDS,
                null);
        console.awaitText("#servers", "127.0.0.1:" + port + " Primary");
        for (ScreenName screen : List.of(
                ScreenName.OVERVIEW,
                ScreenName.MAP,
                ScreenName.LEASES,
                ScreenName.USERS,
                ScreenName.NODES,
                ScreenName.SWEEPS,
                ScreenName.TIMELINE)) {
            console.go(screen);
            console.awaitText("#freshness", "holds no Muster deployment");
        }
        assertThat(writeCount()).isZero();
    }

    @Test
    void deniedPermissionIsNamedAndAnEvictionPolicyOrAFullRedisIsAFinding() {
        leaveAGhost();
        redis.on(port, server -> server.configSet(Map.of("maxmemory", "1gb", "maxmemory-policy", "volatile-lru")));
        attach(ScreenName.OVERVIEW)
                .awaitText("#problems", "No node is alive", "no replica", "may drop leases", "volatile-lru");
        redis.on(
                port,
                server -> server.configSet(Map.of("maxmemory-policy", "noeviction"))
                        + server.configSet("maxmemory", "1"));
        console.awaitText("#problems", "Redis is full");
        redis.on(port, server -> server.configSet("maxmemory", "0"));

        redis.on(port, server -> server.aclSetuser("default", AclSetuserArgs.Builder.removeCommand(CommandType.INFO)));
        console.go(ScreenName.SHARDS);
        console.awaitText("#shards-summary", "NOPERM", "'info'");
        console.go(ScreenName.USERS);
        console.awaitText("#verdict-kind", "ghost");
    }
}
