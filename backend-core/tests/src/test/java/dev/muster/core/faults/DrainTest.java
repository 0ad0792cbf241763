package dev.muster.core.faults;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.model.Author;
import dev.muster.core.node.Node;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.ReconnectingClients;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class DrainTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment()
            .on(SharedRedis.CLUSTER.emptied().uri())
            .set("presence.audience", "anyone")
            .set("presence.debounce", "0s");

    @Test
    void rollingRestartShowsNobodyOffline() {
        rollingRestart(200, ofSeconds(10));
    }

    @Test
    @Tag("heavy")
    @Timeout(600)
    void rollingRestartUnderFiveThousandClientsShowsNobodyOffline() {
        rollingRestart(5_000, ofSeconds(40));
    }

    @Test
    void drainRequestWaitsInTheStoreForANodeThatMissedIt() {
        TestDeployment.Host frozen = deployment
                .set("fleet.lease", "20s")
                .set("presence.lease", "60s")
                .launch("frozen");
        Node other = deployment.startNode("other");
        Client client = frozen.connect("u", "phone");

        frozen.process().freeze();
        other.engine().operator(Author.here("")).drain("frozen", false).join();
        other.close();
        frozen.process().thaw();

        await().until(() -> client.closeCode() == 1012);
        assertThat(new Http(frozen.api(), "").get("/readyz").status()).isEqualTo(503);
        Client turnedAway = frozen.dial();
        await().until(() -> turnedAway.closeCode() == 1012);
    }

    @Test
    void lastNodeIsDrainedOnlyWhenThatIsConfirmed() {
        Client client = deployment.start("only").connect("u", "phone");

        Cli refused = deployment.muster("drain", "only");
        assertThat(refused.code()).isOne();
        assertThat(refused.err()).contains("last node", "--yes");
        assertThat(client.closeCode()).isZero();

        assertThat(deployment.muster("drain", "only", "--yes").out()).contains("safe to stop", "0 false offlines");
        await().until(() -> client.closeCode() == 1012);
    }

    /**
     * Drains one node with the command and the other with SIGTERM. There is no debounce, so the watchers would see even
     * the briefest offline state. The replacements run in this JVM: a new one on a busy machine can take most of this
     * short lease to warm up.
     */
    private void rollingRestart(int count, Duration lease) {
        deployment
                .set("presence.lease", lease.toSeconds() + "s")
                .set("presence.heartbeat", lease.toSeconds() / 3 + "s")
                .set("fleet.lease", lease.toSeconds() / 4 + "s");
        TestDeployment.Host one = deployment.launch("one");
        TestDeployment.Host two = deployment.launch("two");
        TestDeployment.Host aside = deployment.start("aside");
        ReconnectingClients clients = deployment.own(new ReconnectingClients(count, one, two));
        Function<String, Client> watcherOf = clients.watchFrom(aside);
        one.connect("never returns", "phone");
        Client watcher = aside.connect("watcher", "phone").watch("never returns");
        await().until(() -> watcher.stateOf("never returns").equals("online"));

        clients.use(two);
        assertThat(deployment
                        .muster("drain", "one", "--json")
                        .json()
                        .get("falseOfflines")
                        .asInt())
                .isZero();
        Instant drained = Instant.now();
        assertThat(one.process().stop()).isZero();
        clients.use(deployment.start("one"));
        assertThat(two.process().stop()).isZero();
        Instant stopped = Instant.now();
        deployment.start("two");
        clients.awaitAllConnected();
        Duration returnedIn = Duration.between(stopped, Instant.now());

        await().atMost(ofMinutes(2))
                .until(() -> watcher.stateOf("never returns").equals("offline")
                        && Instant.now().isAfter(stopped.plus(lease).plusSeconds(1)));
        assertThat(PresenceTimes.transition(watcher.sees("never returns")))
                .isBefore(drained.plus(lease).plusSeconds(5));
        assertThat(clients.users())
                .as(
                        "users who did not stay online; all were back %s after the stop, with a lease of %s",
                        returnedIn, lease)
                .filteredOn(user -> !watcherOf.apply(user).statesOf(user).equals(List.of("online")))
                .isEmpty();
        assertThat(deployment.muster("sweep", "--json").json().get("findings"))
                .allMatch(accounts -> accounts.asInt() == 0);
    }
}
