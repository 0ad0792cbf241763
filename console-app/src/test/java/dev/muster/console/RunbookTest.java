package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.screen.ScreenName;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.sim.ClientSocket;
import java.net.URI;
import java.nio.file.Path;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Follows each task of the runbook from start to end. The tests share one local cluster, so those that break it come
 * last.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RunbookTest {
    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver();

    private URI socket;
    private ApiClient api;

    @BeforeEach
    void startTheClusterOnce() {
        Assumptions.assumeTrue(LocalRedis.isInstalled(), "redis-server is not installed");
        if (socket == null) {
            console.open(console.launchers.cluster(100), ScreenName.OVERVIEW, null)
                    .awaitText("#health", "Healthy: 2 nodes");
            socket = URI.create(console.text("#address-socket"));
            console.click("Copy service token");
            console.awaitResult("done");
            api = new ApiClient(console.text("#address-api"), console.clipboard());
        }
    }

    @Test
    @Order(1)
    void userShowsOnlineButThePhoneIsOff() {
        api.send("PUT", "/v1/users/ticket-1/friends/complainer", null).join();
        String token = token("ticket-1");
        console.connect(socket, token, "phone").close();
        ClientSocket laptop = console.connect(socket, token, "laptop");

        console.runFromPalette("ticket-1");
        console.awaitText(
                "#verdict", "Online: laptop sent a heartbeat", "The lease of phone was released", "Goes offline at");
        await().until(() -> {
            laptop.send("{\"type\":\"heartbeat\"}");
            return console.text("#user-events").contains("laptop Heartbeat");
        });
        console.fill("#viewer", "complainer");
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#seen-by", "Shows as online.", "Not nearby. This user is not sharing.");
        console.click("Disconnect…");
        console.click("#dialog-confirm");
        console.awaitResult("Disconnect: done", "ended by an operator");
        console.awaitText("#seen-by", "Shows as offline, last seen");
        console.awaitText("#verdict-kind", "offline");
        console.click("Copy summary");
        console.awaitResult("Copy summary: done");
        assertThat(console.clipboard()).contains("User ticket-1", "Offline: last seen on laptop");
    }

    @Test
    @Order(2)
    void eraseThisUser() {
        api.send("PUT", "/v1/users/ticket-2/friends/left-behind", null).join();
        console.connect(socket, token("ticket-2"), "phone");

        console.runFromPalette("ticket-2");
        console.awaitText("#verdict-kind", "live");
        console.click("Erase…");
        console.awaitText("#inventory", "Friendships 1", "rosters and watches 1");
        console.fill("#erase-confirm", "ticket-1");
        console.click("#dialog-confirm");
        console.awaitText("#dialog-problem", "not this user's id");
        console.fill("#erase-confirm", "ticket-2");
        console.click("#dialog-confirm");
        console.awaitText("#receipt", "Friendships 1 before, 0 after");
        console.awaitResult("Erase: done");
        console.click("#dialog-confirm");
        console.awaitResult("Copy the receipt: done");

        assertThat(console.clipboard()).startsWith("Erased").doesNotContain("ticket-2");
        console.awaitText("#verdict-kind", "erased");
        assertThat(api.send("GET", "/v1/users/left-behind/friends", null).join())
                .isEqualTo("{\"friends\":[]}");
        console.go(ScreenName.TIMELINE);
        await().untilAsserted(() -> assertThat(console.rows("#events"))
                .anyMatch(row -> row.matches(".* Audit Erase user \\p{XDigit}{12}: done .*")));
    }

    @Test
    @Order(3)
    void stadiumTonightAndIsFanOutSafe() {
        console.go(ScreenName.MAP);
        console.fill("#place", "41.3809, 2.1228");
        console.awaitPopup("41.3809");
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#cell-title", "Cell sp3e2");
        console.hidePopups();
        console.click("Forecast");
        console.fill("#crowd-people", "fifty");
        console.awaitText("#forecast-verdict", "People must be a whole number");
        console.fill("#crowd-people", "50 000");
        console.awaitText("#forecast", "cell 1,667 3,333 35,000", "direct, capped at 60 s 833");
        console.awaitText("#assumptions", "any of 2 nodes");

        console.click("Pin…");
        console.pick("#pin-mode", "split");
        console.click("#dialog-confirm");
        console.awaitResult("Pin: done", "pinned to split");
        console.awaitText("#cell-facts", "Policy split", "Pinned Until", "Spread over 3 of 3");
        console.awaitText("#adoption", "adopted by 2 of 2 nodes");
        console.click("What happened");
        console.awaitText("#forecast-verdict", "Against the forecast of");

        console.click("Unpin");
        console.awaitResult("Unpin: done");
        console.awaitText("#cell-facts", "Policy cell", "follows the rate");
    }

    @Test
    @Order(4)
    void shardFailedOverAndWhatWasHurt() {
        console.go(ScreenName.DRILLS);
        console.click("Fail a shard");
        console.awaitResult("was killed");

        console.go(ScreenName.TIMELINE);
        await().untilAsserted(() -> assertThat(console.text("#event-summary"))
                .matches(
                        "Failover at .*, for [\\d.]+ s: .* slots 5461–10921 .* \\d+ failed heartbeats?, \\d+ flaps?."));
        console.awaitText("#delay-note", "The worst of each 10 s");
        console.pick("#load-split", "By node");
        await().untilAsserted(() -> assertThat(console.text("#load .legend")).matches("\\S+-1 \\d+ \\S+-2 \\d+"));
        console.pick("#load-figure", "Shard memory");
        console.pick("#load-split", "By shard");
        console.awaitText("#load .legend", "127.0.0.1:", "MiB");
        console.click("#dry-run-slots");
        console.awaitResult("Dry run: done");
        console.awaitText("#sweep-scope", "Slots 5461–10921");
        assertThat(console.text("#sweep-progress")).containsOnlyOnce("%");
        console.pick("#sweep-intensity", "Low: 2,000 keys/s");
        console.click("#apply");
        console.awaitResult("Apply repairs: done");
        console.click("#dry-run");
        console.awaitResult("found nothing wrong");
        Path report = console.folder.resolve("report.txt");
        console.click("Export the report");
        console.fill("#file", report.toString());
        console.click("#dialog-confirm");
        console.awaitResult("Export the report: done");
        assertThat(report)
                .content()
                .contains("of lab", "Scope: slots 5461–10921", "Dry run, at low intensity", "Finding ghost: 0");
    }

    @Test
    @Order(5)
    void drainThisNodeForADeploy() {
        console.go(ScreenName.NODES);
        console.click("lab-2");
        console.click("#drain");
        console.click("#dialog-confirm");
        console.awaitResult("Drain lab-2: done");

        await().untilAsserted(() -> assertThat(console.text("#node-facts"))
                .contains("Safe to stop", "Remaining 0", "False offlines 0")
                .containsPattern("Back elsewhere [1-9]"));
    }

    @Test
    @Order(6)
    void overviewNeverOffersTheSocketOfADrainedNode() {
        console.go(ScreenName.NODES);
        console.click("lab-1");
        console.click("#drain");
        console.click("#dialog-confirm");
        console.awaitResult("Drain lab-1: done");

        console.go(ScreenName.OVERVIEW);
        console.awaitText("#health", "Every running node is draining");
        console.awaitText("#address-socket", "no node is taking clients");
    }

    private String token(String user) {
        console.go(ScreenName.OVERVIEW);
        console.fill("#token-user", user);
        console.click("Copy token");
        console.awaitResult("Copy token: done");
        return console.clipboard();
    }
}
