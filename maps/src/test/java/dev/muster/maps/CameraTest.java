package dev.muster.maps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CameraTest {
    private static final Bounds MANCHESTER = Bounds.around(53.46, -2.29, 1);
    private static final Bounds PARIS = Bounds.around(48.86, 2.34, 1);

    private final Camera camera = new Camera();

    @Test
    void flightBetweenCitiesRisesAndLandsExactly() {
        camera.show(MANCHESTER);
        Viewport start = frame(0);
        camera.flyTo(PARIS);

        List<Viewport> path = frames();

        assertThat(path.get(0).x()).isCloseTo(start.x(), within(1.0));
        assertThat(path).extracting(Viewport::x).isSorted();
        assertThat(path).anyMatch(view -> view.metersPerPixel() > 50 * start.metersPerPixel());
        assertThat(path).last().isEqualTo(fitting(PARIS));
        assertThat(camera.isZooming()).isFalse();
    }

    @Test
    void flightAskedForBeforeTheFirstFrameStartsFromTheWorld() {
        camera.flyTo(MANCHESTER);

        List<Viewport> path = frames();

        assertThat(path.get(0).metersPerPixel())
                .isCloseTo(fitting(Bounds.INHABITED).metersPerPixel(), within(1.0));
        assertThat(path).last().isEqualTo(fitting(MANCHESTER));
    }

    @Test
    void flightToWhereItIsStaysThere() {
        camera.show(PARIS);
        camera.flyTo(PARIS);

        assertThat(frames()).allMatch(view -> view.envelope().contains(Mercator.project(48.86, 2.34)));
    }

    @Test
    void dragEndsAFlight() {
        camera.flyTo(PARIS);
        frame(0);
        Viewport midway = frame(1_000);
        camera.move(view -> view.panned(10, 0));

        assertThat(frame(5_000)).isEqualTo(midway.panned(10, 0));
    }

    private List<Viewport> frames() {
        return LongStream.rangeClosed(0, 30)
                .mapToObj(tenth -> frame(100 * tenth))
                .toList();
    }

    private Viewport frame(long millis) {
        return camera.advance(800, 600, millis * 1_000_000);
    }

    private static Viewport fitting(Bounds bounds) {
        return Viewport.fitting(Mercator.project(bounds), 800, 600);
    }
}
