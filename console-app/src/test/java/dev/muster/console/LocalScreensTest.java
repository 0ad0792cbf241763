package dev.muster.console;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.console.screen.ScreenName;
import dev.muster.console.text.Formats;
import dev.muster.core.auth.Role;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.UserReport;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.sim.ClientSocket;
import java.net.URI;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests each screen against the node of "Run locally", with clients on real sockets. */
class LocalScreensTest {
    private static final String SHARE = "{'type':'sharing','enabled':true}";
    private static final String IN_LISBON = "{'type':'location','latitude':38.7223,'longitude':-9.1393}";

    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver();

    private URI socket;
    private ApiClient api;

    @BeforeEach
    void runLocally() {
        console.open(null, ScreenName.OVERVIEW, null).click("#launch-local");
        console.awaitText("#address-socket", "ws://127.0.0.1:");
        socket = URI.create(console.text("#address-socket"));
        api = new ApiClient(
                console.text("#address-api"), ConsoleDriver.SIGNER.forRole(Role.SERVICE, "test", ofHours(1)));
    }

    @Test
    void overviewGivesATokenThatWorksAndCountsAccountsRatherThanConnections() {
        console.fill("#token-user", "copied");
        console.click("Copy token");
        console.awaitResult("Copy token: done");
        console.connect(socket, console.clipboard(), "phone");
        console.connect(socket, console.clipboard(), "laptop");
        connect("resting", "{'type':'heartbeat','state':'away'}");
        console.awaitText("#health", "Healthy: 1 node is serving 3 connections on the memory store.");
        await().untilAsserted(() -> assertThat(
                        List.of(console.text("#online"), console.text("#away"), console.text("#connections")))
                .containsExactly("1", "1", "3"));
    }

    @Test
    void shardsLabelsTheMemoryStoresPartitionsAsSuch() {
        console.robot.push(KeyCode.SHORTCUT, KeyCode.DIGIT2);
        console.awaitText("#shards-summary", "memory store's 16 partitions, not Redis servers");
        console.fill("#servers-filter", "PARTITION 15");
        await().untilAsserted(() -> assertThat(console.rows("#servers"))
                .singleElement()
                .asString()
                .startsWith("partition 15 Partition 15360–16383"));
        console.click("partition 15");
        console.awaitText("#shard-subject", "partition 15");
    }

    @Test
    void mapDrawsACellOnlyFromFiveUsersAndFindsItBySearchAndHover() {
        IntStream.range(0, 4).forEach(i -> connect("u" + i, SHARE, IN_LISBON));
        console.go(ScreenName.MAP);
        console.awaitText("#sharing", "4");
        assertThat(console.rows("#hottest")).isEmpty();
        connect("fifth", SHARE, IN_LISBON);
        await().untilAsserted(() -> assertThat(console.rows("#hottest")).containsExactly("eyc Lisbon cell 5"));

        console.fill("#place", "lisbon");
        console.awaitPopup("Lisbon, Portugal");
        console.robot.push(KeyCode.ENTER);
        await().untilAsserted(() -> assertThat(console.rows("#hottest")).anyMatch(row -> row.startsWith("eycs21 ")));
        console.click("eycs21");
        await().untilAsserted(() -> assertThat(console.rows("#hottest")).anyMatch(row -> row.startsWith("eycs210 ")));
        console.click("eycs210");
        console.awaitText("#map-distance", "200 m");
        console.robot.moveTo("#map");
        console.awaitText("#map-hover", "5 users", "Cell eycs210", "Policy: cell");
        console.click("#map");
        console.robot.push(KeyCode.MINUS);
        console.awaitText("#map-distance", "500 m");
    }

    @Test
    void leasesFiltersSortsKeepsTheSelectionAndLinksToTheUser() {
        connect("=b");
        connect("a", "{'type':'heartbeat','state':'away'}");
        ClientSocket leaving = connect("c");
        console.go(ScreenName.LEASES);
        console.awaitText("#tallest", "3 leases");
        await().until(() -> console.rows("#devices").size() == 3);
        console.click("User");
        await().untilAsserted(() -> assertThat(console.rows("#devices"))
                .map(row -> row.substring(0, 2))
                .containsExactly("=b", "a ", "c "));

        console.click("#devices");
        console.robot.push(KeyCode.HOME);
        leaving.close();
        await().until(() -> console.rows("#devices").size() == 2);
        console.robot.push(KeyCode.SHORTCUT, KeyCode.C);
        console.awaitResult("Copy rows of Devices: done");
        assertThat(console.clipboard().lines()).hasSize(2).last().asString().startsWith("'=b\tphone\tOnline\tlocal\t");

        console.pick("#lease-state", "Away");
        await().untilAsserted(() -> assertThat(console.rows("#devices"))
                .singleElement()
                .asString()
                .matches("a phone Away local .* UTC \\d+ s"));
        console.click("a");
        console.awaitText("#verdict", "Away: phone");
    }

    @Test
    void fanoutShowsEachStageOfOneChange() {
        Stream.of("watcher", "absent-1", "absent-2", "absent-3")
                .forEach(friend ->
                        api.send("PUT", "/v1/users/u/friends/" + friend, null).join());
        connect("watcher", "{'type':'watch','users':['u']}");
        await().until(() ->
                new ApiClient(api.base().toString(), ConsoleDriver.SIGNER.forRole(Role.SUPPORT, "test", ofHours(1)))
                                .get("/v1/ops/users/u", UserReport.class)
                                .join()
                                .watchedFrom()
                                .size()
                        == 1);
        console.go(ScreenName.FANOUT);
        console.awaitText("#funnel", "changed state 1 ");
        assertThat(console.text("#fanout-0")).isEqualTo(Formats.UNKNOWN);
        connect("u");
        console.awaitText(
                "#funnel",
                "changed state 2 ",
                "(sampled) ≈",
                "Watchers concerned 1 ",
                "after the debounce 1 ",
                "slow readers 0");
        console.awaitText("#fanout-0", "×");
        assertThat(console.text("#fanout-1")).endsWith("s");
    }

    @Test
    void usersFollowsAUserFromNeverSeenToOfflineWithoutCoordinates() {
        console.go(ScreenName.USERS);
        console.robot.write("u_1 ").push(KeyCode.ENTER);
        console.awaitText("#verdict-kind", "never-seen");
        ClientSocket phone = connect("u_1", SHARE, IN_LISBON);
        console.awaitText("#verdict", "Online: phone sent a heartbeat");
        console.awaitText("#privacy", "On, coarse");
        console.click("Copy summary");
        console.awaitResult("Copy summary: done");
        assertThat(console.clipboard())
                .contains("User u_1 at", "Device phone: online")
                .doesNotContain("38.7");
        phone.close();
        console.awaitText("#verdict", "Offline: last seen on phone", "clean close");
        assertThat(console.text("#state")).contains("Stored Offline By its leases Offline");
        await().untilAsserted(() -> assertThat(console.rows("#user-events"))
                .map(row -> row.replaceFirst(".* UTC ", ""))
                .containsExactly("phone Closed Offline", "– Position –", "phone Connected Online"));

        console.fill("#user-id", "x".repeat(129));
        console.click("Look up");
        console.awaitResult("refused", "1 to 128 characters");
    }

    @Test
    void nodesShowsTheNodeAndWarnsBeforeDrainingTheLast() {
        connect("u");
        console.go(ScreenName.NODES);
        await().untilAsserted(() ->
                assertThat(console.rows("#nodes")).singleElement().asString().matches("local Live \\S+ \\d+ s 1 .*"));
        assertThat(console.text("#node-facts")).contains(socket.toString());
        console.click("#drain");
        console.awaitText(".backdrop", "This is the last node");
        console.click("#dialog-confirm");
        console.awaitResult("Drain local: done");
        console.awaitText("#node-facts", "Safe to stop", "Remaining 0", "On their way 1", "False offlines 0");
    }

    @Test
    void roomIsAmongTheBusiestAndOnItsMembersPage() {
        String token = ConsoleDriver.SIGNER.forUser(new UserId("u"), ofHours(1), List.of("doc:*"));
        Stream.of("phone", "laptop")
                .forEach(device -> console.connect(socket, token, device, "{'type':'join','room':'doc:42'}"));
        console.go(ScreenName.FANOUT);
        console.click("Rooms");
        console.awaitText("#funnel", "Changes 2 ", "after gathering 2");
        await().untilAsserted(() ->
                assertThat(console.rows("#rooms")).singleElement().asString().startsWith("doc:42 1 "));

        console.go(ScreenName.USERS);
        console.fill("#user-id", "u");
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#verdict", "Online");
        console.click("Rooms");
        await().untilAsserted(() -> assertThat(console.rows("#user-rooms")).containsExactly("doc:42 laptop, phone"));
    }

    @Test
    void sweepsRunsADryRunOverEveryPartition() {
        connect("u");
        console.awaitText("#online", "1");
        console.go(ScreenName.SWEEPS);
        console.click("#dry-run");
        console.awaitResult("Dry run: done");
        console.awaitText("#sweep-result", "Checked 1 account (1 online, 0 away) and found nothing wrong.");
        assertThat(console.text("#sweep-progress")).contains("partition 0 100%", "partition 15 100%");
        await().untilAsserted(() -> assertThat(console.rows("#findings"))
                .hasSize(8)
                .first()
                .asString()
                .startsWith("ghost 0"));
    }

    private ClientSocket connect(String user, String... frames) {
        return console.connect(socket, ConsoleDriver.token(user), "phone", frames);
    }
}
