package dev.muster.core.faults;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.model.Author;
import dev.muster.core.node.Node;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Flock;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.Signals;
import dev.muster.core.testing.Site;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class DrainTest {
    @AutoClose
    private final Site site = new Site()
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
    void wishToDrainWaitsInTheStoreForANodeThatMissedIt() {
        Site.Host frozen =
                site.set("fleet.lease", "20s").set("presence.lease", "60s").launch("frozen");
        Node other = site.startNode("other");
        Client client = frozen.connect("u", "phone");

        Signals.freeze(frozen.process());
        other.engine().operator(Author.here("")).drain("frozen", false).join();
        other.close();
        Signals.thaw(frozen.process());

        await().until(() -> client.closeCode() == 1012);
        assertThat(new Http(frozen.api(), "").get("/readyz").status()).isEqualTo(503);
        Client turnedAway = frozen.dial();
        await().until(() -> turnedAway.closeCode() == 1012);
    }

    @Test
    void lastNodeIsDrainedOnlyWhenThatIsConfirmed() {
        Client client = site.start("only").connect("u", "phone");

        Cli refused = site.muster("drain", "only");
        assertThat(refused.code()).isOne();
        assertThat(refused.err()).contains("last node", "--yes");
        assertThat(client.closeCode()).isZero();

        assertThat(site.muster("drain", "only", "--yes").out()).contains("safe to stop", "0 false offlines");
        await().until(() -> client.closeCode() == 1012);
    }

    /** One node by the command and the other by SIGTERM. With no debounce, the watchers would hear of the briefest offline. */
    private void rollingRestart(int clients, Duration lease) {
        site.set("presence.lease", lease.toSeconds() + "s")
                .set("presence.heartbeat", lease.toSeconds() / 3 + "s")
                .set("fleet.lease", lease.toSeconds() / 4 + "s");
        Site.Host one = site.launch("one");
        Site.Host two = site.launch("two");
        Site.Host aside = site.start("aside");
        Flock flock = site.own(new Flock(clients, one, two));
        Function<String, Client> watcherOf = flock.watchFrom(aside);
        one.connect("never returns", "phone");
        Client watcher = aside.connect("watcher", "phone").watch("never returns");
        await().until(() -> watcher.stateOf("never returns").equals("online"));

        flock.use(two);
        assertThat(site.muster("drain", "one", "--json")
                        .json()
                        .get("falseOfflines")
                        .asInt())
                .isZero();
        Instant drained = Instant.now();
        assertThat(one.process().stop()).isZero();
        flock.use(site.launch("one"));
        assertThat(two.process().stop()).isZero();
        Instant stopped = Instant.now();
        site.launch("two");
        flock.awaitAllConnected();

        await().atMost(ofMinutes(2))
                .until(() -> watcher.stateOf("never returns").equals("offline")
                        && Instant.now().isAfter(stopped.plus(lease).plusSeconds(1)));
        assertThat(EntryTimes.transition(watcher.sees("never returns")))
                .isBefore(drained.plus(lease).plusSeconds(5));
        assertThat(flock.users())
                .allSatisfy(
                        user -> assertThat(watcherOf.apply(user).statesOf(user)).containsExactly("online"));
        assertThat(site.muster("sweep", "--json").json().get("findings")).allMatch(accounts -> accounts.asInt() == 0);
    }
}
