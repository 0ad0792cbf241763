package dev.muster.maps;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.locationtech.jts.geom.Envelope;

class MapZoneTest {
    private final MapZone ring =
            MapZone.of("Ring", List.of(List.of(square(0, 10), square(1, 9)))).orElseThrow();

    @Test
    void labelIsNeverPutInAHole() {
        Envelope hole = Mercator.project(new Bounds(1.01, 1.01, 8.99, 8.99));

        assertThat(ring.labelPlaces(Mercator.project(new Bounds(-5, -5, 15, 15))))
                .isNotEmpty()
                .noneMatch(hole::contains);
        assertThat(ring.labelPlaces(hole)).isEmpty();
    }

    @Test
    void zoneThatIsPartlyInViewIsLabelledThere() {
        Envelope corner = Mercator.project(new Bounds(9.5, 9.5, 12, 12));

        assertThat(ring.labelPlaces(corner)).isNotEmpty().allMatch(corner::contains);
    }

    private static List<Bounds> square(double from, double to) {
        return List.of(
                Bounds.point(from, from),
                Bounds.point(from, to),
                Bounds.point(to, to),
                Bounds.point(to, from),
                Bounds.point(from, from));
    }
}
