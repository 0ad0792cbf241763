package dev.muster.maps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class ViewportTest {
    private final Viewport view = new Viewport(1_000_000, 2_000_000, 1_000, 800, 600);

    @Test
    void zoomKeepsThePointUnderThePointer() {
        Viewport closer = view.zoomed(4, view.pixelX(1_100_000), view.pixelY(1_950_000));
        assertThat(closer.metersPerPixel()).isEqualTo(250);
        assertThat(closer.pixelX(1_100_000)).isEqualTo(view.pixelX(1_100_000));
        assertThat(closer.pixelY(1_950_000)).isEqualTo(view.pixelY(1_950_000));
    }

    @Test
    void cannotBeDraggedOrZoomedOffTheWorld() {
        assertThat(view.panned(1e9, 0).envelope().getMinX()).isCloseTo(-Mercator.EDGE, within(1.0));
        assertThat(view.zoomed(1e-9, 0, 0).envelope().getWidth()).isCloseTo(2 * Mercator.EDGE, within(1.0));
    }

    @Test
    void widenedViewCoversAPanUpToItsMarginAndNoZoom() {
        Viewport start = new Viewport(0, 0, 100, 800, 600);
        Viewport wide = start.widened(50);

        assertThat(wide.covers(start.panned(50, -50))).isTrue();
        assertThat(wide.covers(start.panned(51, 0))).isFalse();
        assertThat(wide.covers(start.zoomed(2, 400, 300))).isFalse();
    }
}
