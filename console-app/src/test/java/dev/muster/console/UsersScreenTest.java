package dev.muster.console;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.text.Formats;
import dev.muster.core.auth.Role;
import dev.muster.core.model.UserMatches;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.sim.ClientSocket;
import dev.muster.core.text.Json;
import dev.muster.styles.Css;
import java.net.URI;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The users screen against one local node, which the tests share. Each has users of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UsersScreenTest {
    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver();

    private URI socket;
    private ApiClient api;

    @BeforeAll
    void open() {
        console.open(null, ScreenName.OVERVIEW, null).click("#launch-local");
        console.awaitText("#address-api", "http://127.0.0.1:");
        socket = URI.create(console.text("#address-socket"));
        api = new ApiClient(
                console.text("#address-api"), ConsoleDriver.SIGNER.forRole(Role.SERVICE, "test", ofHours(1)));
    }

    @Test
    void actionNamesTheUserWhoIsShownAndNeverTakesTheOneWhoseIdIsOnlyTyped() {
        connect("first", "phone");
        connect("second", "phone");
        lookUp("first");
        console.awaitText("#verdict-kind", "live");

        console.fill("#user-id", "second");
        console.click("Disconnect…");
        assertThat(console.find("#dialog-confirm"))
                .as("a dialog, while the box names somebody else")
                .isEmpty();
        console.awaitResult("refused", "first", "second");
        assertThat(console.text("#user-title")).contains("first");

        lookUp("second");
        console.awaitText("#user-title", "second");
        console.awaitText("#verdict-kind", "live");
        console.click("Disconnect…");
        console.awaitText(".backdrop", "Disconnect a device of second?");
        assertThat(console.find("#dialog-confirm").orElseThrow().getStyleClass())
                .contains(Css.DESTRUCTIVE);
        console.click("#dialog-confirm");
        console.awaitResult("Disconnect: done · second");
        assertThat(Stream.of("first", "second")
                        .map(user -> api.get("/v1/users/" + user + "/presence", JsonNode.class)
                                .join()
                                .get("state")
                                .asText()))
                .containsExactly("online", "offline");
    }

    @Test
    void onlineRiderIsNotNeverSeen() {
        ping("courier");
        lookUp("courier");

        console.awaitText("#verdict", "Online as a rider");
        console.click("Active time");
        console.awaitText("#active-note", "courier: 0 h");
    }

    @Test
    void mistypedRiderHasNoWeekOfZeros() {
        ping("driver");
        console.go(ScreenName.RIDERS);
        console.fill("#rider-id", "drivr");
        console.robot.push(KeyCode.ENTER);

        await().until(() -> !console.text("#active-note").startsWith("Reading"));
        assertThat(console.text("#active-note")).contains("No rider", "drivr");
        assertThat(console.find("#active-days")).isEmpty();
    }

    @Test
    void boxAndPaletteFindUsersByNameAndAClickShowsHowAFriendSeesThem() {
        api.send("PATCH", "/v1/users/u-17/profile", Map.of("name", "Ada Quill")).join();
        api.send("PATCH", "/v1/users/u-18/profile", Map.of("name", "Bo Quince")).join();
        api.send("PUT", "/v1/users/u-17/friends/u-18", null).join();
        connect("u-17", "phone");
        await().until(() ->
                new ApiClient(api.base().toString(), ConsoleDriver.SIGNER.forRole(Role.SUPPORT, "test", ofHours(1)))
                                .get("/v1/ops/search?q=qui", UserMatches.class)
                                .join()
                                .matches()
                                .size()
                        == 2);

        console.go(ScreenName.USERS);
        console.fill("#user-id", "QUI");
        await().untilAsserted(() ->
                assertThat(console.rows("#user-matches")).containsExactly("u-17 Ada Quill", "u-18 Bo Quince"));
        console.robot.push(KeyCode.DOWN).push(KeyCode.ENTER);
        console.awaitText("#user-title", "u-17 Ada Quill");
        console.awaitText("#verdict-kind", "live");

        console.click("#show-friends");
        console.click("Bo Quince");
        console.awaitText("#seen-by", "Shows as online.");
        console.click("Copy summary");
        console.awaitResult("Copy summary: done");
        assertThat(console.clipboard()).contains("As seen by u-18: Shows as online.");

        console.robot.push(KeyCode.SHORTCUT, KeyCode.K);
        console.fill("#palette-text", "bo q");
        console.awaitText("#palette", "u-18 Bo Quince");
        console.robot.push(KeyCode.DOWN).push(KeyCode.ENTER);
        console.awaitText("#user-title", "u-18");
    }

    @Test
    void sessionsAnswerForAMomentInTheChosenZoneAndExplainAMessage() {
        String thread = Json.read(
                        api.send("POST", "/v1/threads", Map.of("members", List.of("cy", "di")))
                                .join(),
                        JsonNode.class)
                .get("thread")
                .asText();
        new ApiClient(api.base().toString(), ConsoleDriver.token("di"))
                .send("POST", "/v1/threads/" + thread + "/messages", Map.of("clientId", "k", "text", "private words"))
                .join();
        connect("cy", "laptop");
        connect("cy", "phone").close();
        lookUp("cy");
        console.click("#show-sessions");
        console.awaitText("#user-sessions", "A clean close", "Still connected");
        console.awaitText("#session-strips", "laptop", "phone");

        console.fill("#moment", "now");
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#moment-answer", "Connected, on laptop.");
        ZoneId tokyo = ZoneId.of("Asia/Tokyo");
        ConsoleDriver.runOnFx(() -> Formats.useZone(tokyo));
        String earlier = LocalTime.now(tokyo)
                .minusHours(2)
                .truncatedTo(ChronoUnit.MINUTES)
                .toString();
        console.fill("#moment", earlier);
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#moment-answer", earlier + ":00 JST: Not connected");

        console.awaitText("#verdict", "JST unless it is heard from");
        console.click("#show-threads");
        console.awaitText("#delivery", "not pushed: cy was not connected");
        console.awaitText("#delivery-facts", "1 of 1", "by di", "No node has threads.webhook set");
        assertThat(console.text("#window")).contains("Did a message arrive?").doesNotContain("private");
    }

    private void lookUp(String user) {
        console.go(ScreenName.USERS);
        console.fill("#user-id", user);
        console.robot.push(KeyCode.ENTER);
    }

    private ClientSocket connect(String user, String device) {
        return console.connect(socket, ConsoleDriver.token(user), device);
    }

    private void ping(String rider) {
        api.send("PATCH", "/v1/riders/" + rider, Map.of("status", "online", "latitude", 38.7, "longitude", -9.1))
                .join();
    }
}
