package dev.muster.core.geo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.muster.core.model.Position;
import org.junit.jupiter.api.Test;

class GridTest {
    @Test
    void geohashInterleavesLongitudeAndLatitudeBits() {
        assertThat(new Grid(5).geohash(new Position(0, 0))).isEqualTo("s0000");
        assertThat(new Grid(5).geohash(new Position(-90, -180))).isEqualTo("00000");
        assertThat(new Grid(5).geohash(new Position(90, 180))).isEqualTo("zzzzz");
    }

    @Test
    void defaultRadiusUsesPrecisionFive() {
        assertThat(Grid.forRadius(5_000).precision()).isEqualTo(5);
    }

    @Test
    void coverWidensTowardsThePolesWhereThreeByThreeWouldMissFriends() {
        assertThat(new Grid(5).cover(new Position(0.02, 10.04), 5_200)).hasSize(9);
        assertThat(new Grid(5).cover(new Position(59.92, 10.74), 5_200).size()).isGreaterThan(12);
    }

    @Test
    void degreeOfLatitudeIsAbout111Kilometres() {
        assertThat(Distance.meters(new Position(10, 179.5), new Position(11, 179.5)))
                .isCloseTo(111_195, within(1.0));
        assertThat(Distance.meters(new Position(0, 179.5), new Position(0, -179.5)))
                .isCloseTo(111_195, within(1.0));
    }
}
