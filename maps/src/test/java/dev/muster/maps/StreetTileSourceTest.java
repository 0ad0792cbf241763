package dev.muster.maps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.locationtech.jts.geom.Coordinate;

class StreetTileSourceTest {
    private final List<String> asked = new CopyOnWriteArrayList<>();

    @TempDir
    Path cache;

    private HttpServer server;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            asked.add(path + " " + exchange.getRequestHeaders().getFirst("User-Agent"));
            exchange.getResponseHeaders().add("Content-Type", path.startsWith("/page") ? "text/html" : "image/png");
            exchange.sendResponseHeaders(path.startsWith("/keyed") ? 403 : 200, 0);
            exchange.getResponseBody().write(path.getBytes(UTF_8));
            while (path.startsWith("/endless")) {
                exchange.getResponseBody().write(new byte[65_536]);
            }
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void tileIsFetchedOnceAWeekEvenAcrossRuns() {
        Tile tile = Tile.xyz(3, 4, 2);
        assertThat(tiles("t").fetch(tile).join().orElseThrow()).asString().isEqualTo("/t/3/4/2.png");
        assertThat(tiles("t").fetch(tile).join().orElseThrow()).asString().isEqualTo("/t/3/4/2.png");
        assertThat(asked).containsExactly("/t/3/4/2.png Muster console");

        assertThat(cache.toFile().listFiles())
                .hasSize(1)
                .allMatch(file -> file.setLastModified(
                        Instant.now().minus(Duration.ofDays(8)).toEpochMilli()));
        tiles("t").fetch(tile).join();
        assertThat(asked).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"keyed,answered 403", "page,no PNG or JPEG", "endless,over 4 MiB"})
    void serverThatGivesNoPictureIsNamedAndNotCached(String path, String cause) {
        assertThatThrownBy(tiles(path).check()::join).hasMessageContaining(cause);
        assertThat(cache).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({
        "http://localhost/{z}/{x}.png,c,{y}",
        "file:///{z}/{x}/{y},c,http",
        "http://{s}.localhost/{z}/{x}/{y},c,no other braces",
        "http://localhost/{z}/{x}/{y},' ',credit"
    })
    void addressOrCreditThatWillNotDoIsRefused(String address, String credit, String cause) {
        assertThatThrownBy(() -> new StreetTileSource(address, credit, cache))
                .isInstanceOf(BadMapInput.class)
                .hasMessageContaining(cause);
    }

    @Test
    void viewNeedsTheTilesOfTheUsualXyzNumbering() {
        Coordinate berlin = Mercator.project(52.52, 13.405);

        assertThat(new StreetLayer(tiles("t"), () -> {}).tilesIn(new Viewport(berlin.x, berlin.y, 152.87, 2, 2), 1))
                .containsExactly(Tile.xyz(10, 550, 335));
    }

    @Test
    void tileThatIsTooLargeOrCutShortIsRefused() throws IOException {
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        ImageIO.write(new Picture(2_000, 1).image(), "png", png);

        assertThatThrownBy(() -> Picture.decodeTile(png.toByteArray())).hasMessageContaining("1024 pixels");
        assertThatThrownBy(() -> Picture.decodeTile(Arrays.copyOf(png.toByteArray(), 20)))
                .hasMessageContaining("cannot be read");
    }

    private StreetTileSource tiles(String path) {
        return new StreetTileSource(
                "http://127.0.0.1:" + server.getAddress().getPort() + "/" + path + "/{z}/{x}/{y}.png",
                "A credit",
                cache);
    }
}
