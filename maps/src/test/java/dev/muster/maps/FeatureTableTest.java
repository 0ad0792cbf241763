package dev.muster.maps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.locationtech.jts.algorithm.Orientation;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.geojson.GeoJsonReader;

class FeatureTableTest {
    private static final List<HeatShape> SHAPES = List.of(
            new HeatShape("west", new Bounds(50, -2, 51, -1), 5),
            new HeatShape("ea\"st", new Bounds(10, 20, 11, 21), 700.5));

    private final FeatureTable<HeatShape> table = new FeatureTable<>(
            HeatShape::bounds,
            List.of(
                    new FeatureTable.Attribute<>("cell", HeatShape::name),
                    new FeatureTable.Attribute<>("users", HeatShape::value)));

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "users > 100|700.5",
                "USERS between 1 and 9 And Cell like 'w%'|5",
                "users * 2 > 1400|700.5",
                "BBOX(geom, -3, 49, 0, 52)|5",
                "INTERSECTS(geom, POINT(20.5 10.5))|700.5",
                "cell IN ('west', 'north')|5"
            })
    void filterKeepsWhatItsExpressionSays(String ecql, double kept) {
        assertThat(SHAPES.stream().filter(table.filter(ecql)))
                .map(HeatShape::value)
                .containsExactly(kept);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "users >|ends too soon",
                "usres > 5|no attribute usres. There are: cell, users, geom",
                "cell = west|single quotes",
                "nothing(users) = 1|Function not found",
                "cell = 'west|not an ECQL filter",
                "users|not an ECQL filter",
                "users > 5; DROP|not an ECQL filter"
            })
    void badFilterNamesItsCause(String ecql, String cause) {
        assertThatThrownBy(() -> table.filter(ecql))
                .isInstanceOf(BadMapInput.class)
                .hasMessageContaining(cause);
    }

    @Test
    void geoJsonHasThePropertiesAndAnAnticlockwiseRingOfLongitudeFirst() throws IOException, ParseException {
        JsonNode east = new ObjectMapper().readTree(table.geoJson(SHAPES)).at("/features/1");
        Geometry ring = new GeoJsonReader().read(east.get("geometry").toString());

        assertThat(east.get("properties")).hasToString("{\"cell\":\"ea\\\"st\",\"users\":700.5}");
        assertThat((Object) ring.getEnvelopeInternal()).isEqualTo(new Envelope(20, 21, 10, 11));
        assertThat(Orientation.isCCW(ring.getCoordinates())).isTrue();
    }
}
