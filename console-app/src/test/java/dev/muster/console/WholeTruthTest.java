package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.connect.SavedProfile;
import dev.muster.console.screen.ScreenName;
import dev.muster.core.node.Node;
import io.lettuce.core.ScriptOutputType;
import org.junit.jupiter.api.Test;

/** A screen speaks for the whole deployment, and not only for the page or the process that the console has at hand. */
class WholeTruthTest extends SingleRedisFixture {
    @Test
    void leasesFilterFindsAUserWhoIsOnAnotherPageAndChartsWithNoDurableStoreSayWhatTheyShow() {
        Node node = console.closer.add(startNode("one"));
        console.connect(node.socket(), ConsoleDriver.token("ada"), "phone");
        console.connect(console.closer.add(startNode("two")).socket(), ConsoleDriver.token("bob"), "phone");
        console.open(
                        console.launchers.attach().forProfile(SavedProfile.direct("p", redis.uri(), null)),
                        ScreenName.LEASES,
                        null)
                .awaitText("#devices", "ada", "bob");
        // More devices on the first node push the second node's user off the first page.
        redis.on(
                port,
                server -> server.eval(
                        "for i = 1, 150 do redis.call('SADD', KEYS[1], i .. '\\tu' .. i .. '\\tphone')"
                                + " redis.call('SET', 'presence:{u' .. i .. '}:phone', 'online', 'EX', 600) end",
                        ScriptOutputType.VALUE,
                        server.keys("muster:{one@*}:connections").get(0)));
        await().until(() -> !console.text("#devices").contains("bob"));

        console.fill("#devices-filter", "bob");
        await().untilAsserted(() ->
                assertThat(console.rows("#devices")).singleElement().asString().startsWith("bob phone Online two"));
        console.fill("#devices-filter", "nobody");
        console.awaitText("#devices", "No connected user", "only a whole id is searched for");

        console.go(ScreenName.NODES);
        console.awaitText("#node-load", "one 1", "two 1", "No durable store: only what this console has seen");
        console.pick("#node-load-figure", "Flaps");
        console.awaitText("#node-load", "This history is in the durable store");
    }

    @Test
    void sweepsScreenFollowsTheNodeThatTookASweepOver() {
        console.closer.add(startNode());
        redis.on(
                port,
                server -> server.eval(
                        "for i = 1, 200000 do redis.call('SET', 'other:' .. i, '') end", ScriptOutputType.VALUE));
        Forwarder link = console.closer.add(new Forwarder(port));
        console.open(
                        console.launchers.attach().forProfile(SavedProfile.direct("p", link.address(), data())),
                        ScreenName.SWEEPS,
                        null)
                .awaitText("#deployment", "eu-1");
        console.unlock("eu-1");
        console.pick("#sweep-intensity", "Low: 2,000 keys/s");
        console.click("#apply");
        await().until(() -> console.text("#sweep-progress").matches(".* [1-9]\\d?%"));

        link.freeze();
        console.awaitResult("Apply repairs: outcome unknown", "Incomplete");
        link.thaw();

        console.awaitText("#sweep-result", "Sweeping the whole store");
        console.awaitText("#freshness", "Live at");
        console.click("Abort");
        console.awaitText("#sweep-result", "Aborted after");
    }
}
