package dev.muster.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.muster.console.screen.ScreenName;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import javafx.scene.input.KeyCode;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests the map's tools against the node of "Run locally", with five users in Lisbon and six in Oslo. */
class MapScreenTest {
    private static final String VENUE = """
            {"type":"Feature","properties":{"name":"North stand"},
             "geometry":{"type":"Point","coordinates":[10.75,59.91]}}""";

    @AutoClose
    private final ConsoleDriver console = new ConsoleDriver();

    @BeforeEach
    void fillTwoCells() {
        console.open(null, ScreenName.OVERVIEW, null).click("#launch-local");
        console.awaitText("#address-socket", "ws://127.0.0.1:");
        URI socket = URI.create(console.text("#address-socket"));
        for (int i = 0; i < 11; i++) {
            console.connect(
                    socket,
                    ConsoleDriver.token("u" + i),
                    "phone",
                    "{'type':'sharing','enabled':true}",
                    i < 5
                            ? "{'type':'location','latitude':38.7223,'longitude':-9.1393}"
                            : "{'type':'location','latitude':59.91,'longitude':10.75}");
        }
        console.go(ScreenName.MAP);
        console.awaitText("#hottest", "Oslo cell 6", "Lisbon cell 5");
    }

    @Test
    void filterNarrowsWhatIsListedAndExportedAndABadOneLeavesItInForce() throws IOException {
        filter("users > 5");
        await().untilAsserted(() -> assertThat(console.rows("#hottest")).containsExactly("u4x Oslo cell 6"));
        filter("people > 5");
        console.awaitText("#filter-problem", "people", "users");

        assertThat(export("CSV")).content().contains("cell,users,", "u4xsu,6,").doesNotContain("eycs2");
        assertThat(export("GeoJSON"))
                .content()
                .contains("FeatureCollection", "u4xsu")
                .doesNotContain("eycs2");
        assertThat(ImageIO.read(export("PNG").toFile()).getWidth()).isGreaterThan(500);

        console.go(ScreenName.FANOUT);
        console.click("#show-locations");
        console.awaitText("#funnel", " 11 ");
    }

    @Test
    void overlayIsSearchableAndStreetsComeOnlyWhenAskedForWithTheirCredit() throws IOException {
        Path file = Files.writeString(console.folder.resolve("venues.geojson"), VENUE.replace("10.75,59.91", "10,159"));
        console.click("Overlay…");
        console.fill("#overlay-file", file.toString());
        console.click("#dialog-confirm");
        console.awaitText("#dialog-problem", "latitude");
        Files.writeString(file, VENUE);
        console.click("#dialog-confirm");
        await().until(() -> console.find(".backdrop").isEmpty());
        console.fill("#place", "north st");
        console.awaitPopup("North stand");
        console.robot.push(KeyCode.ENTER);
        console.awaitText("#cell-title", "Cell u4xsu, near Oslo");
        console.hidePopups();

        List<String> asked = new CopyOnWriteArrayList<>();
        HttpServer tiles = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        tiles.createContext("/", exchange -> {
            asked.add(exchange.getRequestURI().getPath());
            exchange.getResponseHeaders().add("Content-Type", "image/png");
            exchange.sendResponseHeaders(200, 0);
            if (exchange.getRequestURI().getPath().startsWith("/corrupt")) {
                exchange.getResponseBody().write(new byte[64]);
            } else {
                ImageIO.write(
                        new BufferedImage(256, 256, BufferedImage.TYPE_INT_RGB), "png", exchange.getResponseBody());
            }
            exchange.close();
        });
        tiles.start();
        console.closer.add(() -> tiles.stop(0));
        console.click("Streets…");
        console.fill(
                "#tiles-address",
                "http://127.0.0.1:" + tiles.getAddress().getPort() + "/" + UUID.randomUUID() + "/{z}/{x}/{y}.png");
        console.fill("#tiles-credit", "Tiles of a test");
        console.click("#dialog-confirm");

        console.awaitText("#map-credit", "Tiles of a test");
        await().untilAsserted(() -> assertThat(asked).anyMatch(path -> path.matches(".*/1\\d/\\d+/\\d+.png")));

        console.click("Streets…");
        console.fill("#tiles-address", "http://127.0.0.1:" + tiles.getAddress().getPort() + "/corrupt/{z}/{x}/{y}.png");
        console.click("#dialog-confirm");
        console.awaitText("#map-credit", "a picture that cannot be read");
    }

    private void filter(String ecql) {
        console.fill("#ecql", ecql);
        console.robot.push(KeyCode.ENTER);
    }

    private Path export(String format) {
        Path file = console.folder.resolve("export." + format);
        console.click(format);
        console.fill("#file", file.toString());
        console.click("#dialog-confirm");
        console.awaitResult("Export as " + format + ": done");
        return file;
    }
}
