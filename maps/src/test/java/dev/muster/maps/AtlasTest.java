package dev.muster.maps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.GeometryFactory;

class AtlasTest {
    static final Atlas ATLAS = Atlas.load();

    @Test
    void projectsAsTheClosedFormOfWebMercatorDoes() {
        Coordinate oslo = ATLAS.mercator.project(60, 10);
        assertThat(oslo.x).isCloseTo(6_378_137 * Math.toRadians(10), within(0.01));
        assertThat(oslo.y).isCloseTo(6_378_137 * Math.log(Math.tan(Math.toRadians(75))), within(0.01));
        assertThat(ATLAS.mercator.project(90, 180).y).isCloseTo(Mercator.EDGE, within(100.0));
    }

    @Test
    void scaleBarHalvesAtSixtyDegrees() {
        assertThat(ATLAS.mercator.groundPerMeter(0)).isCloseTo(1, within(0.001));
        assertThat(ATLAS.mercator.groundPerMeter(ATLAS.mercator.project(60, 0).y))
                .isCloseTo(0.5, within(0.002));
    }

    @Test
    void landIsUnderMadridAndNotUnderTheAtlantic() {
        assertThat(isLand(40.4, -3.7)).isTrue();
        assertThat(isLand(35, -40)).isFalse();
    }

    @Test
    void graticuleHasALineAtEachWholeStep() {
        Envelope view = ATLAS.mercator.project(new Bounds(0.5, 0.5, 2.5, 3.5));
        assertThat(ATLAS.graticule(view, 1).stream()
                        .map(line -> line.getEnvelopeInternal())
                        .filter(view::intersects))
                .hasSize(5)
                .anyMatch(line -> Math.abs(line.getMinX() - ATLAS.mercator.project(0, 2).x) < 0.01);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sao paulo|Brazil",
                "  SÃO-PAULO |Brazil",
                "lond|United Kingdom",
                "London, Canada|Canada",
                "iceland|Iceland"
            })
    void searchForgivesCaseAccentsAndPunctuation(String typed, String country) {
        assertThat(ATLAS.gazetteer().search(typed).get(0).country()).isEqualTo(country);
    }

    @Test
    void searchForNothingOrNonsenseFindsNothing() {
        assertThat(ATLAS.gazetteer().search(" ")).isEmpty();
        assertThat(ATLAS.gazetteer().search("qqzz")).isEmpty();
    }

    @Test
    void boxIsNamedAfterItsLargestPlaceOrElseTheNearest() {
        assertThat(ATLAS.gazetteer().namesake(new Bounds(45, 0, 50, 5)).name()).isEqualTo("Paris");
        assertThat(ATLAS.gazetteer().namesake(Bounds.around(51.55, -0.28, 1)).name())
                .isEqualTo("London");
    }

    private static boolean isLand(double latitude, double longitude) {
        Coordinate at = ATLAS.mercator.project(latitude, longitude);
        return ATLAS.land
                .within(new Envelope(at))
                .anyMatch(shape -> shape.contains(new GeometryFactory().createPoint(at)));
    }
}
