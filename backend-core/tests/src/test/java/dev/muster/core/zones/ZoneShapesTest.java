package dev.muster.core.zones;

import static dev.muster.core.testing.Shapes.box;
import static dev.muster.core.testing.Shapes.parts;
import static dev.muster.core.testing.Shapes.polygon;
import static dev.muster.core.testing.Shapes.ring;
import static dev.muster.core.testing.Shapes.zone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.geo.Box;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ZoneName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ZoneShapesTest {
    private static final double METER = 1 / ZonePart.METERS_PER_DEGREE;
    private static final List<ZoneName> IN = List.of(new ZoneName("z"));
    private static final List<ZoneName> OUT = List.of();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'type':'Polygon','coordinates':[[[0,0],[2,2],[2,0],[0,2],[0,0]]]} | self-intersection, at or near [1.000000, 1.000000]
            {'type':'Polygon','coordinates':[[[0,0],[1,0],[1,1],[0,1]]]} | is not closed
            {'type':'Polygon','coordinates':[[[0,0],[1,0],[0,0]]]} | at least 4 positions
            {'type':'Polygon','coordinates':[[[0,0],[1,0],[2,0],[0,0]]]} | not valid
            {'type':'Polygon','coordinates':[[[0,0],[1,0],[1,1],[0,0]],[[5,5],[6,5],[6,6],[5,5]]]} | hole lies outside shell
            {'type':'Polygon','coordinates':[[[35,139],[36,139],[36,140],[35,139]]]} | [longitude, latitude], in that order
            {'type':'Polygon','coordinates':[[[200,0],[201,0],[201,1],[200,0]]]} | out of range
            {'type':'Polygon','coordinates':[[[-1e6,4e6],[-1e6,5e6],[0,5e6],[-1e6,4e6]]]} | WGS 84
            {'type':'Polygon','coordinates':[[['0','0'],[1,0],[1,1],[0,0]]]} | in numbers
            {'type':'Polygon','coordinates':[[0,0],[1,0],[1,1],[0,0]]} | must be a list of positions
            {'type':'Polygon','coordinates':[[[0,80],[120,80],[-120,80],[0,80]]]} | round a pole
            {'type':'Polygon','coordinates':[]} | not an empty one
            {'type':'MultiPolygon','coordinates':[[[[0,0],[1,0],[1,1],[0,0]]],[[[0,0]]]]} | Ring 1 of polygon 2
            {'type':'Point','coordinates':[0,0]} | Polygon or MultiPolygon
            {'type':'Feature','geometry':null} | Polygon or MultiPolygon
            {'type':'FeatureCollection','features':[{},{}]} | this collection has 2
            """)
    void invalidShapeIsRefusedWithItsReason(String geoJson, String reason) {
        assertThatThrownBy(() -> zone("z", geoJson.replace('\'', '"')))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(reason);
    }

    @Test
    void holeIsOutsideAndAnEdgeIsInsideHoweverTheShapeIsWrapped() {
        String bare = polygon("[[0,0,9],[0,4,9],[4,4,9],[4,0,9],[0,0,9]]", ring(1, 1, 2, 2));
        String feature = "{\"type\":\"Feature\",\"properties\":null,\"geometry\":" + bare + "}";

        for (String geoJson :
                List.of(bare, feature, "{\"type\":\"FeatureCollection\",\"features\":[" + feature + "]}")) {
            assertThat(Stream.of(0.0, 0.5, 1.5, 3.0, 4.1)
                            .map(degrees -> zone("z", geoJson).contains(new Position(degrees, degrees))))
                    .containsExactly(true, true, false, true, false);
        }
    }

    static Stream<String> acrossTheAntimeridian() {
        return Stream.of(
                parts(ring(179, -1, 180, 1), ring(-180, -1, -179, 1)),
                box(179, -1, -179, 1),
                box(179, -1, 181, 1),
                box(-181, -1, -179, 1));
    }

    @ParameterizedTest
    @MethodSource("acrossTheAntimeridian")
    void antimeridianIsNoEdge(String geoJson) {
        ZoneIndex index = indexOf(geoJson);

        assertThat(Stream.of(179.5, 179.99999, 180.0, -180.0, -179.99999, -179.5))
                .allMatch(east -> index.after(OUT, new Position(0, east), 20).equals(IN));
        assertThat(Stream.of(178.9, 0.0, -178.9))
                .allMatch(east -> index.after(IN, new Position(0, east), 20).isEmpty());
        assertThat(zone("z", geoJson).outline(0)).hasSize(2);
    }

    @Test
    void zoneThatStopsJustShortOfTheAntimeridianIsNearWhatLiesBeyond() {
        String shape = box(179, -1, 179.99995, 1);
        Position beyond = new Position(0, -179.99995);

        assertThat(indexOf(shape).after(IN, beyond, 20)).isEqualTo(IN);
        assertThat(zone("z", shape).bounds()).isEqualTo(new Box(179, -1, 179.99995, 1));
        assertThat(zone("z", shape).outline(0)).hasSize(1);
    }

    @Test
    void holeMayLieAcrossTheAntimeridianAndABandMayGoRoundTheWorld() {
        Zone pierced = zone("z", polygon(ring(178, -2, -178, 2), ring(-179, -1, 179, 1)));
        Zone arctic = zone("z", box(-180, 80, 180, 90));

        assertThat(Stream.of(178.5, 179.5, -179.5, -178.5).map(east -> pierced.contains(new Position(0, east))))
                .containsExactly(true, false, false, true);
        assertThat(Stream.of(-180, 0, 77, 180))
                .allMatch(east -> arctic.contains(new Position(85, east)) && !arctic.contains(new Position(79, east)));
    }

    @Test
    void riderCrossesOnlyPastTheMarginAndNotBetweenPartsThatTouch() {
        ZoneIndex index = indexOf(parts(ring(0, 59, 1, 61), ring(1, 59, 2, 61)));
        // A degree of longitude is half as long here.
        DoubleFunction<Position> inside = meters -> new Position(60, 2 * meters * METER);

        assertThat(Stream.of(-25, -15, 15, 25).map(meters -> index.after(OUT, inside.apply(meters), 20)))
                .containsExactly(OUT, OUT, OUT, IN);
        assertThat(Stream.of(-25, -15, 15, 25).map(meters -> index.after(IN, inside.apply(meters), 20)))
                .containsExactly(OUT, IN, IN, IN);
        assertThat(index.after(OUT, new Position(60, 1), 20)).isEqualTo(IN);
    }

    @Test
    void zoneThatIsSmallerThanTheMarginIsEnteredInItsMiddle() {
        ZoneIndex index = indexOf(box(0, 0, 24 * METER, 24 * METER));

        assertThat(index.after(OUT, new Position(12 * METER, 12 * METER), 20)).isEqualTo(IN);
        assertThat(index.after(OUT, new Position(12 * METER, 2 * METER), 20)).isEmpty();
    }

    @Test
    void indexEqualsAskingEveryZoneAfterAnyChanges() {
        RandomGenerator random = new SplittableRandom(1);
        ZoneIndex index = new ZoneIndex();
        Map<ZoneName, Zone> all = new HashMap<>();
        for (int i = 0; i < 1_500; i++) {
            double west = random.nextDouble(-1, 1);
            double south = random.nextDouble(-1, 1);
            double size = Math.pow(10, random.nextDouble(-3, 0));
            Zone zone = zone("z" + random.nextInt(500), box(west, south, west + size, south + size));
            if (random.nextInt(5) == 0) {
                index.remove(zone.name());
                all.remove(zone.name());
            } else {
                index.put(zone);
                all.put(zone.name(), zone);
            }
            Position point = new Position(south + size / 2, west + size / 2);
            assertThat(index.containing(point))
                    .containsExactlyInAnyOrderElementsOf(all.values().stream()
                            .filter(each -> each.contains(point))
                            .map(Zone::name)
                            .toList());
        }
        assertThat(index.points()).isEqualTo(5L * all.size());
    }

    private static ZoneIndex indexOf(String geoJson) {
        ZoneIndex index = new ZoneIndex();
        index.put(zone("z", geoJson));
        return index;
    }
}
