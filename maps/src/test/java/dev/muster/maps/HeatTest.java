package dev.muster.maps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeatTest {
    private static final HeatScale SCALE = new HeatScale(5, 5_000, "users");
    private static final double SIDE = 0.001373;
    private static final Viewport VIEW = BasemapTest.view(0, 0, 14, 400, 300);

    /** A crowd of 2,000 in the middle cell, which thins out around it, and one cell far off on its own. */
    private final HeatCells crowd = new HeatCells(
            IntStream.rangeClosed(0, 25)
                    .mapToObj(i -> i == 25
                            ? cell(-8, 0, 300)
                            : cell(i % 5 - 2, i / 5 - 2, 2_000 / Math.pow(5, Math.hypot(i % 5 - 2, i / 5 - 2))))
                    .toList(),
            SCALE);

    @Test
    void cellThatFillsTheViewIsFaintExceptAtItsRim() {
        HeatCells one = new HeatCells(List.of(cell(0, 0, 1e6)), SCALE);
        Picture far = filled(0xff000000);
        Picture close = filled(0xff000000);
        Viewport closeUp = BasemapTest.view(0, 0, 18, 400, 300);
        one.draw(far, VIEW, 1, ColorRamp.ON_DARK);
        one.draw(close, closeUp, 1, ColorRamp.ON_DARK);

        int fullRed = centre(far) >> 16 & 0xff;
        int rim = close.pixels()[150 * 400 + closeUp.pixels(one.all().get(0).box()).x + 3];
        assertThat(centre(close) >> 16 & 0xff).isBetween(fullRed / 5, fullRed / 2);
        assertThat(rim >> 16 & 0xff).isGreaterThanOrEqualTo(fullRed);
    }

    @Test
    void streetShowsThroughEvenTheHottestCell() {
        HeatCells hottest = new HeatCells(List.of(cell(0, 0, 1e6)), SCALE);
        for (ColorRamp ramp : ColorRamp.values()) {
            Picture land = filled(0xff202020);
            Picture street = filled(0xff606060);
            hottest.draw(land, VIEW, 1, ramp);
            hottest.draw(street, VIEW, 1, ramp);

            assertThat(centre(land)).isNotEqualTo(0xff202020).isNotEqualTo(centre(street));
        }
    }

    @Test
    void smoothSurfaceHasEachCellsColourAtItsCentre() {
        HeatSurface surface = new HeatSurface(crowd, VIEW);

        assertThat(crowd.all())
                .allSatisfy(cell -> assertThat(surface.positionAt(
                                cell.box().centre().x, cell.box().centre().y))
                        .isCloseTo(cell.position(), within(0.03)));
    }

    @Test
    void smoothSurfaceIsPaintedLikeTheCellsAndOnlyNearThem() {
        Picture cells = filled(0xff000000);
        Picture smooth = filled(0xff000000);
        crowd.draw(cells, VIEW, 1, ColorRamp.ON_DARK);
        new HeatSurface(crowd, VIEW.widened(50)).draw(smooth, VIEW, 1, ColorRamp.ON_DARK);

        for (int shift : List.of(0, 8, 16)) {
            assertThat((centre(smooth) >> shift) & 255).isCloseTo((centre(cells) >> shift) & 255, within(20));
        }
        assertThat(Arrays.copyOf(smooth.pixels(), 400 * 60)).containsOnly(0xff000000);
    }

    @Test
    void smoothSurfaceCanBeDrawnForAnyOtherViewWhileTheNextIsMade() {
        HeatSurface surface = new HeatSurface(crowd, VIEW);
        Picture frame = filled(0xff000000);
        for (double factor : List.of(1e-6, 0.01, 0.7, 13.0)) {
            surface.draw(frame, VIEW.zoomed(factor, 7, 290), 1, ColorRamp.ON_DARK);
            surface.draw(frame, VIEW.zoomed(factor, 200, 150).panned(-1e5, 40), 1, ColorRamp.ON_DARK);
        }

        assertThat(Arrays.stream(frame.pixels()).allMatch(pixel -> pixel >>> 24 == 255))
                .isTrue();
    }

    @Test
    void cityOnTheWorldIsADotThatThePointerCanHit() {
        Viewport world = BasemapTest.view(0, 0, 1, 400, 300);
        HeatCells city = new HeatCells(List.of(new HeatShape("city", new Bounds(-0.7, -0.7, 0.7, 0.7), 5_000)), SCALE);
        Picture frame = filled(0xff000000);
        city.draw(frame, world, 1, ColorRamp.ON_DARK);

        assertThat(frame.pixels()[150 * 400 + 205]).isEqualTo(centre(frame)).isNotEqualTo(0xff000000);
        assertThat(city.at(world, 205, 150)).isPresent();
        assertThat(city.at(world, 220, 150)).isEmpty();
    }

    @Test
    void pointerFindsTheSmallestShapeUnderIt() {
        HeatShape parent = new HeatShape("parent", new Bounds(-1, -1, 1, 1), 9);
        HeatCells cells = new HeatCells(List.of(cell(0, 0, 7), parent), SCALE);

        assertThat(cells.at(VIEW, 200, 150).map(HeatCells.Cell::shape)).contains(cell(0, 0, 7));
        assertThat(cells.at(VIEW, 20, 20).map(HeatCells.Cell::shape)).contains(parent);
    }

    private static HeatShape cell(int east, int north, double value) {
        return new HeatShape(
                east + "/" + north,
                new Bounds((north - 0.5) * SIDE, (east - 0.5) * SIDE, (north + 0.5) * SIDE, (east + 0.5) * SIDE),
                value);
    }

    private static Picture filled(int color) {
        Picture picture = new Picture(400, 300);
        Arrays.fill(picture.pixels(), color);
        return picture;
    }

    private static int centre(Picture picture) {
        return picture.pixels()[150 * 400 + 200];
    }
}
