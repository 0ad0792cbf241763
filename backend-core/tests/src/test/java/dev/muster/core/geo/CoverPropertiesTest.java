package dev.muster.core.geo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.Position;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class CoverPropertiesTest {
    @Property(seed = "1", tries = 5_000)
    void coverHoldsTheCellOfEveryPointInRange(
            @ForAll("positions") Position viewer,
            @ForAll @IntRange(min = 1, max = 100_000) int radius,
            @ForAll @IntRange(max = 3599) int tenthsOfADegree,
            @ForAll @IntRange(max = 200) int percent) {
        Grid grid = Grid.forRadius(radius);
        double share = percent > 100 ? 0.999_999 : percent / 101.0;
        Position friend = travel(viewer, Math.toRadians(tenthsOfADegree / 10.0), share * radius);

        assertThat(grid.cover(viewer, radius)).contains(grid.cell(friend), grid.cell(viewer));
    }

    @Property(seed = "2")
    void coverIsSmallEvenAtThePoles(@ForAll("positions") Position viewer) {
        assertThat(Grid.forRadius(5_000).cover(viewer, 5_200)).hasSizeBetween(1, 45);
    }

    @Provide
    Arbitrary<Position> positions() {
        return Combinators.combine(degrees(90, 80), degrees(180, 0)).as(Position::new);
    }

    /** Generates any angle, or one close to an edge of the map or to a latitude or longitude where the cells change. */
    private static Arbitrary<Double> degrees(int most, int line) {
        Arbitrary<Double> nearAnEdge = Combinators.combine(
                        Arbitraries.of(most, -most, line, -line),
                        Arbitraries.doubles().between(-0.1, 0.1).ofScale(6))
                .as((edge, off) -> Math.max(-most, Math.min(most, edge + off)));
        return Arbitraries.oneOf(Arbitraries.randomValue(random -> random.nextDouble(-most, most)), nearAnEdge);
    }

    /** Moves along a great circle. It uses vectors, which stay exact at the poles. */
    private static Position travel(Position from, double bearing, double meters) {
        double latitude = Math.toRadians(from.latitude());
        double angle = meters / Distance.EARTH_RADIUS_METERS;
        double north = Math.sin(angle) * Math.cos(bearing);
        double east = Math.sin(angle) * Math.sin(bearing);
        double outward = Math.cos(angle) * Math.cos(latitude) - north * Math.sin(latitude);
        double up = Math.cos(angle) * Math.sin(latitude) + north * Math.cos(latitude);
        return new Position(
                Math.toDegrees(Math.atan2(up, Math.hypot(outward, east))),
                Math.IEEEremainder(from.longitude() + Math.toDegrees(Math.atan2(east, outward)), 360));
    }
}
