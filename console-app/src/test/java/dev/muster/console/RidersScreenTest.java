package dev.muster.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.console.screen.ScreenName;
import dev.muster.core.auth.Role;
import dev.muster.core.remote.ApiClient;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RidersScreenTest {
    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver();

    @Test
    void listsRidersFindsTheNearestExportsTheirTimeAndWithdrawsATokenAndTheMapDrawsThem() {
        console.open(null, ScreenName.OVERVIEW, null).click("#launch-local");
        console.awaitText("#address-api", "http://127.0.0.1:");
        String address = console.text("#address-api");
        ApiClient api = new ApiClient(address, ConsoleDriver.SIGNER.forRole(Role.SERVICE, "test", ofHours(1)));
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
                .matches("r4 [2-4] min 1[2-4] min"));
        console.awaitText("#active-note", "0 h 00 min 05 s in 7 days", "UTC");
        console.fill("#place", "38.7223, -9.1393");
        console.robot.push(KeyCode.ENTER);
        await().untilAsserted(() -> assertThat(console.rows("#nearest"))
                .map(row -> row.replaceFirst(" \\d min", ""))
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
}
