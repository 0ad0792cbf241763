package dev.muster.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.text.Formats;
import dev.muster.core.auth.Role;
import dev.muster.core.loop.Futures;
import dev.muster.core.ops.RiderQueries;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.text.Json;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RidersScreenTest {
    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver();

    private String address;
    private ApiClient api;

    @BeforeEach
    void runLocally() {
        console.open(null, ScreenName.OVERVIEW, null).click("#launch-local");
        console.awaitText("#address-api", "http://127.0.0.1:");
        address = console.text("#address-api");
        api = new ApiClient(address, ConsoleDriver.SIGNER.forRole(Role.SERVICE, "test", ofHours(1)));
    }

    @Test
    void listsRidersFindsTheNearestExportsTheirTimeAndWithdrawsATokenAndTheMapDrawsThem() {

        Instant start = Instant.now().minusSeconds(180).truncatedTo(ChronoUnit.MINUTES);
        for (int i = 0; i < 10; i++) {
            api.send(
                            "PATCH",
                            "/v1/riders/r" + i % 5,
                            Map.of(
                                    "status",
                                    "online",
                                    "latitude",
                                    38.7223 + i % 5 * 1e-4,
                                    "longitude",
                                    -9.1393,
                                    "timestamp",
                                    start.plusSeconds(i)))
                    .join();
        }

        console.go(ScreenName.RIDERS);
        await().untilAsserted(() -> assertThat(console.rows("#riders"))
                .hasSize(5)
                .first()
                .asString()
                .matches("r4 Free [2-4] min [2-4] min – 1[2-4] min"));
        console.click("r4");
        console.awaitText("#active-note", "0 h 00 min 05 s in 7 days", "UTC");
        console.click("#show-online");
        console.fill("#place", "38.7223, -9.1393");
        console.robot.push(KeyCode.ENTER);
        await().untilAsserted(() -> assertThat(console.rows("#nearest"))
                .map(row -> row.replaceFirst(" \\d min \\d min –", ""))
                .startsWith("1 r0 0 m", "2 r1 11 m"));
        console.hidePopups();

        console.click("Export all…");
        console.fill("#file", console.folder.resolve("time.csv").toString());
        console.click("#dialog-confirm");
        console.awaitResult("Wrote 5 rows");
        assertThat(console.folder.resolve("time.csv"))
                .content(UTF_8)
                .contains("r3," + LocalDate.ofInstant(start, ZoneOffset.UTC) + ",5");

        console.go(ScreenName.MAP);
        console.click("#show-riders");
        console.awaitText("#sharing", "5");

        ApiClient phone = new ApiClient(address, ConsoleDriver.token("r0"));
        console.go(ScreenName.USERS);
        console.robot.write("r0").push(KeyCode.ENTER);
        console.awaitText("#verdict-kind", "rider");
        console.click("Withdraw tokens…");
        console.click("#dialog-confirm");
        console.awaitResult("Withdraw tokens: done");
        assertThatThrownBy(() -> phone.send("GET", "/v1/riders/r0", null).join())
                .hasMessageContaining("withdrawn");
    }

    @Test
    void filtersReachRidersWhoAreNotListedAndApplyToTheNearest() {
        Instant before = Instant.now().minusSeconds(300);
        ping("van-inside", "online", 38.72, before);
        ping("van-outside", "online", 38.75, before);
        ping("van-busy", "busy", 38.721, before);
        Stream.of("van-inside", "van-outside", "van-busy")
                .forEach(rider -> api.send(
                                "PUT", "/v1/riders/" + rider + "/tags", Map.of("tags", List.of("van", "cold")))
                        .join());
        api.send("PUT", "/v1/zones/Baixa", Json.read("""
    {"type":"Polygon","coordinates":[[[-9.16,38.70],[-9.12,38.70],[-9.12,38.74],[-9.16,38.74],[-9.16,38.70]]]}""", JsonNode.class)).join();
        Futures.inBatches(
                        IntStream.range(0, RiderQueries.LISTED).boxed().toList(),
                        20,
                        i -> api.send(
                                        "PATCH",
                                        "/v1/riders/bike-" + i,
                                        Map.of("status", "online", "latitude", 38.72, "longitude", -9.14))
                                .thenRun(() -> {}))
                .join();
        console.go(ScreenName.RIDERS);
        console.awaitText("#riders-online", "203");
        console.awaitText("#map-labels", "Baixa · 202 riders");

        console.fill("#rider-tags", "Van, cold");
        awaitRiders("#riders", 0, "van-inside", "van-outside", "van-busy");
        console.pick("#rider-status", "Busy");
        awaitRiders("#riders", 0, "van-busy");
        console.awaitText("#riders", "van-busy Busy cold, van");
        console.click("#show-nearest");
        console.awaitText("#nearest", "never offers a busy rider");
        console.pick("#rider-status", "Free or busy");
        console.fill("#place", "38.72, -9.14");
        console.robot.push(KeyCode.ENTER);
        awaitRiders("#nearest", 1, "van-inside", "van-outside");
        console.hidePopups();
        console.pick("#rider-zone", "Baixa");
        awaitRiders("#nearest", 1, "van-inside");
        console.click("#show-online");
        awaitRiders("#riders", 0, "van-inside", "van-busy");

        console.click("#clear-rider-filter");
        console.awaitText("#riders", "bike-");
    }

    @Test
    void pageTellsAnOldPositionFromAFreshPingAndListsDroppedReportsAndShifts() {
        Instant start = Instant.now().minusSeconds(600).truncatedTo(ChronoUnit.MINUTES);
        LocalDate day = LocalDate.ofInstant(start, ZoneOffset.UTC);
        ping("ada", "online", 38.72, start);
        ping("ada", "offline", 38.72, start.plusSeconds(10));
        ping("ada", "online", 38.72, start.plusSeconds(30));
        ping("ada", "offline", 38.72, start.plusSeconds(45));
        ApiClient phone = new ApiClient(address, ConsoleDriver.token("bob"));
        long fixAt = Instant.now().minusSeconds(2_430).getEpochSecond();
        Stream.of(
                        "lat=38.72&lon=-9.14&accuracy=12&heartbeat=true&timestamp=" + fixAt,
                        "lat=38.72&lon=-9.14&timestamp=soon")
                .forEach(report ->
                        phone.send("GET", "/v1/track/osmand?" + report, null).join());
        new ApiClient(address, ConsoleDriver.token("cy"))
                .send("GET", "/v1/track/osmand?heartbeat=true", null)
                .join();

        console.go(ScreenName.RIDERS);
        await().untilAsserted(() -> assertThat(console.rows("#riders"))
                .satisfiesExactly(
                        row -> assertThat(row).matches("cy Free \\d+ s No position – .*"),
                        row -> assertThat(row).matches("bob Free \\d+ s 4\\d min ±12 m .*")));
        console.click("bob");
        console.awaitText("#rider-details", "Position age 4", "±12 m");
        console.awaitText("#dropped", "Bad time", "Its time cannot be read.");

        console.fill("#rider-id", "ada");
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#rider-state", "Offline");
        console.fill("#shift-date", day.toString());
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#day-total", "2 shifts add up to 0 h 00 min 25 s, the day's total.");
        console.awaitText(
                "#shifts",
                "Gap " + Formats.time(start.plusSeconds(10)) + " " + Formats.time(start.plusSeconds(30))
                        + " 0 h 00 min 20 s");
        console.click("#copy-day");
        console.awaitResult("Copy for a ticket: done · ada");
        assertThat(console.clipboard())
                .contains("Shift 2: " + Formats.dateAndTime(start.plusSeconds(30)) + " to "
                        + Formats.dateAndTime(start.plusSeconds(45)));
        console.click("#day-before");
        console.awaitText("#day-total", "No active time");
    }

    private void ping(String rider, String status, double latitude, Instant at) {
        api.send(
                        "PATCH",
                        "/v1/riders/" + rider,
                        Map.of("status", status, "latitude", latitude, "longitude", -9.14, "timestamp", at))
                .join();
    }

    private void awaitRiders(String table, int column, String... riders) {
        await().untilAsserted(() -> assertThat(console.rows(table))
                .map(row -> row.split(" ", -1)[column])
                .containsExactlyInAnyOrder(riders));
    }
}
