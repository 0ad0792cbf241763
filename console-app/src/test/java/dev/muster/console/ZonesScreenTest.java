package dev.muster.console;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.console.screen.ScreenName;
import dev.muster.core.auth.Role;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ZonesScreenTest {
    private static final String DISTRICTS = """
        {"type":"FeatureCollection","features":[
         {"type":"Feature","properties":{"code":1,"area":"Ring"},"geometry":{"type":"Polygon","coordinates":[
           [[0,0],[0.04,0],[0.04,0.04],[0,0.04],[0,0]],[[0.01,0.01],[0.03,0.01],[0.03,0.03],[0.01,0.03],[0.01,0.01]]]}},
         {"type":"Feature","properties":{"code":2,"area":"Twins"},"geometry":{"type":"Polygon","coordinates":[
           [[0.05,0],[0.07,0],[0.07,0.015],[0.05,0.015],[0.05,0]]]}},
         {"type":"Feature","properties":{"code":3,"area":"Twins"},"geometry":{"type":"MultiPolygon","coordinates":[[
           [[0.05,0.025],[0.07,0.025],[0.07,0.04],[0.05,0.04],[0.05,0.025]]]]}},
         {"type":"Feature","properties":{"code":4,"area":"Bow tie"},"geometry":{"type":"Polygon","coordinates":[
           [[0,0],[0.01,0.01],[0.01,0],[0,0.01],[0,0]]]}},
         {"type":"Feature","properties":{"code":5,"area":"Depot"},"geometry":{"type":"Point","coordinates":[0,0]}}]}""";

    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver();

    private ApiClient api;

    @Test
    void overlayIsSavedAsZonesWhichAreCountedAndCanBeDeleted() throws IOException {
        console.open(null, ScreenName.OVERVIEW, null).click("#launch-local");
        console.awaitText("#address-api", "http://127.0.0.1:");
        api = new ApiClient(
                console.text("#address-api"), ConsoleDriver.SIGNER.forRole(Role.SERVICE, "test", ofHours(1)));
        api.send(
                        "PUT",
                        "/v1/zones/Ring",
                        Json.read(DISTRICTS, JsonNode.class).path("features").path(1))
                .join();
        ping("in-the-ring", "online", 0.005, 0.02);
        ping("in-its-hole", "online", 0.02, 0.02);
        ping("in-one-twin", "busy", 0.01, 0.06);
        ping("in-the-other", "online", 0.03, 0.06);

        console.go(ScreenName.MAP);
        console.click("Overlay…");
        console.fill(
                "#overlay-file",
                Files.writeString(console.folder.resolve("districts.geojson"), DISTRICTS)
                        .toString());
        console.click("#dialog-confirm");
        console.click("#save-zones");
        console.pick("#zone-naming", "code");
        console.awaitText("#zone-plan", "New: 1, 2, 3, 4.");
        console.pick("#zone-naming", "area");
        console.awaitText(
                "#zone-plan", "New: Twins, Bow tie.", "replaced: Ring.", "Twins (2 features)", "Depot (Point)");
        console.awaitText(".backdrop", "Save districts.geojson as zones of ");
        console.click("#dialog-confirm");
        console.awaitResult("Save as zones: done · districts.geojson", "Saved 2 of 3 zones. Refused: 1.");
        console.awaitText("#zones-refused", "Bow tie: ", "self-intersection");
        console.click("Close");
        await().untilAsserted(
                        () -> assertThat(console.rows("#zones-in-view")).containsExactly("Twins 2 1", "Ring 1 0"));
        console.awaitText("#map-labels", "Twins · 2 riders", "Ring · 1 rider");

        console.click("#toggle-zones");
        await().untilAsserted(() -> assertThat(console.text("#map-labels")).doesNotContain("rider"));
        console.click("Twins");
        console.click("#delete-zone");
        console.awaitText(".backdrop", "Delete the zone Twins from ");
        console.click("#dialog-confirm");
        console.awaitResult("Delete the zone: done · Twins");
        assertThat(api.send("GET", "/v1/zones", null).join()).contains("Ring").doesNotContain("Twins", "Bow tie");
    }

    private void ping(String rider, String status, double latitude, double longitude) {
        api.send("PATCH", "/v1/riders/" + rider, Map.of("status", status, "latitude", latitude, "longitude", longitude))
                .join();
    }
}
