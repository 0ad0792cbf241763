package dev.muster.maps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.scene.paint.Color;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.locationtech.jts.geom.Coordinate;

class BasemapTest {
    static final Basemap BASEMAP = Basemap.load();

    /** Each token has a colour of its own, so that a pixel tells what was drawn there. */
    static final MapColors COLORS = new MapColors(Arrays.stream(MapColors.Token.values())
            .collect(Collectors.toMap(
                    token -> token,
                    token -> Color.hsb(List.of(MapColors.Token.values()).indexOf(token) * 30, 1, 0.4))));

    private static final TileCache.Style STYLE = new TileCache.Style(COLORS, 1);

    @Test
    void projectsOsloWhereEpsg3857HasIt() {
        Coordinate oslo = Mercator.project(60, 10);
        assertThat(oslo.x).isCloseTo(1_113_194.91, within(0.01));
        assertThat(oslo.y).isCloseTo(8_399_737.89, within(0.01));
        assertThat(Mercator.latitude(oslo.y)).isCloseTo(60, within(1e-9));
        assertThat(Mercator.project(90, 180).y).isCloseTo(Mercator.EDGE, within(100.0));
    }

    @Test
    void scaleBarHalvesAtSixtyDegrees() {
        assertThat(Mercator.groundPerMeter(0)).isCloseTo(1, within(0.001));
        assertThat(Mercator.groundPerMeter(Mercator.y(60))).isCloseTo(0.5, within(0.002));
    }

    @ParameterizedTest
    @CsvSource({
        "the Sahara, 24, 2, 3, LAND",
        "the Atlantic, 35, -40, 3, WATER",
        "Siberia far from any coast, 62, 100, 16, LAND",
        "the Caspian, 42, 50.5, 9, WATER",
        "Lake Victoria, -1.5, 33, 6, WATER",
        "the pitch at Old Trafford, 53.46310, -2.29135, 17, PARK",
        "the Seine by the Louvre, 48.8590, 2.3350, 17, WATER"
    })
    void groundShowsWhatIsThere(String place, double latitude, double longitude, int zoom, MapColors.Token token) {
        int[] pixels = new GroundPainter(BASEMAP, view(latitude, longitude, zoom, 256, 256), STYLE)
                .paint()
                .pixels();

        assertThat(pixels[128 * 256 + 128])
                .as(place)
                .isEqualTo(COLORS.awt(token).getRGB());
    }

    @ParameterizedTest
    @CsvSource({
        "53.47, -2.25, 15, true, false",
        "53.47, -2.25, 11, true, true",
        "53.47, -2.25, 6, false, true",
        "51.5, 0, 15, false, true"
    })
    void creditNamesOnlyTheLayersInView(double latitude, double longitude, int zoom, boolean city, boolean world) {
        String credit = Credits.forView(view(latitude, longitude, zoom, 800, 600), null);

        assertThat(credit.contains("© OpenMapTiles © OpenStreetMap contributors"))
                .isEqualTo(city);
        assertThat(credit.contains("Natural Earth")).isEqualTo(world);
        assertThat(credit).contains("GeoNames, CC BY 4.0");
    }

    @Test
    void coarserTilesStandInUntilTheWantedOnesAreDrawn() {
        Semaphore asked = new Semaphore(0);
        boolean[] paused = {false};
        TileCache cache = new TileCache(BASEMAP, work -> (paused[0] ? (Runnable) asked::release : work).run());
        GroundLayer ground = new GroundLayer(cache, STYLE, () -> {});
        Picture frame = new Picture(64, 64);
        assertThat(ground.draw(frame, view(35, -40, 6, 64, 64), false)).isFalse();
        assertThat(ground.draw(frame, view(35, -40, 6, 64, 64), false)).isTrue();

        paused[0] = true;
        frame = new Picture(64, 64);
        assertThat(ground.draw(frame, view(35, -40, 8, 64, 64), false)).isFalse();

        assertThat(frame.pixels())
                .containsOnly(COLORS.awt(MapColors.Token.WATER).getRGB());
        assertThat(asked.availablePermits()).isOne();
    }

    @Test
    void eachMapGetsTheTilesThatItAskedForLast() {
        List<Runnable> queued = new ArrayList<>();
        TileCache cache = new TileCache(BASEMAP, queued::add);
        Semaphore first = new Semaphore(0);
        Runnable firstMap = first::release;
        cache.request(List.of(Tile.xyz(9, 30, 300)), STYLE, firstMap);
        cache.request(List.of(Tile.xyz(9, 31, 300)), STYLE, firstMap);
        cache.request(List.of(Tile.xyz(9, 32, 300)), STYLE, () -> {});

        queued.forEach(Runnable::run);

        assertThat(IntStream.of(30, 31, 32).filter(x -> cache.get(Tile.xyz(9, x, 300), STYLE) != null))
                .containsExactly(31, 32);
        assertThat(first.availablePermits()).isPositive();
    }

    @Test
    void cacheKeepsOnlyTheTilesUsedLast() {
        TileCache cache = new TileCache(BASEMAP, Runnable::run);
        List<Tile> pacific = IntStream.range(0, 200)
                .mapToObj(x -> Tile.xyz(14, 1_000 + x, 10_000))
                .toList();
        pacific.forEach(tile -> cache.request(List.of(tile), STYLE, () -> {}));

        assertThat(pacific.subList(0, 8)).allMatch(tile -> cache.get(tile, STYLE) == null);
        assertThat(pacific.subList(8, 200)).allMatch(tile -> cache.get(tile, STYLE) != null);
    }

    static Viewport view(double latitude, double longitude, int zoom, int width, int height) {
        return new Viewport(Mercator.x(longitude), Mercator.y(latitude), Tile.scaleOf(zoom), width, height);
    }
}
