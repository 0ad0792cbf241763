package dev.muster.maps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.GeometryFactory;

class BasemapTest {
    static final Basemap BASEMAP = Basemap.load();

    @Test
    void projectsAsTheClosedFormOfWebMercatorDoes() {
        Coordinate oslo = Mercator.project(60, 10);
        assertThat(oslo.x).isCloseTo(6_378_137 * Math.toRadians(10), within(0.01));
        assertThat(oslo.y).isCloseTo(6_378_137 * Math.log(Math.tan(Math.toRadians(75))), within(0.01));
        assertThat(Mercator.project(90, 180).y).isCloseTo(Mercator.EDGE, within(100.0));
    }

    @Test
    void scaleBarHalvesAtSixtyDegrees() {
        assertThat(Mercator.groundPerMeter(0)).isCloseTo(1, within(0.001));
        assertThat(Mercator.groundPerMeter(Mercator.project(60, 0).y)).isCloseTo(0.5, within(0.002));
    }

    @Test
    void landIsUnderMadridAndNotUnderTheAtlantic() {
        assertThat(isLand(40.4, -3.7)).isTrue();
        assertThat(isLand(35, -40)).isFalse();
    }

    @Test
    void graticuleHasALineAtEachWholeStep() {
        Envelope view = Mercator.project(new Bounds(0.5, 0.5, 2.5, 3.5));
        assertThat(BASEMAP.graticule(view, 1).stream()
                        .map(line -> line.getEnvelopeInternal())
                        .filter(view::intersects))
                .hasSize(5)
                .anyMatch(line -> Math.abs(line.getMinX() - Mercator.project(0, 2).x) < 0.01);
    }

    private static boolean isLand(double latitude, double longitude) {
        Coordinate at = Mercator.project(latitude, longitude);
        return BASEMAP.land
                .within(new Envelope(at))
                .anyMatch(shape -> shape.contains(new GeometryFactory().createPoint(at)));
    }
}
