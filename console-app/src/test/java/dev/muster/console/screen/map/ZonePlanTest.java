package dev.muster.console.screen.map;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.console.data.Status;
import dev.muster.maps.SourceFeature;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ZonePlanTest {
    private final List<SourceFeature> features = List.of(
            new SourceFeature(1, Map.of("code", "1", "city", "Oslo", "NAME", "North"), "Polygon", "[]"),
            new SourceFeature(2, Map.of("code", "2", "city", "Oslo"), "Polygon", "[]"),
            new SourceFeature(3, Map.of("depot", "East"), "", ""));

    @Test
    void usualNameIsOfferedFirstAndNumbersLast() {
        assertThat(ZonePlan.namings(features)).containsExactly("NAME", "city", "code", ZonePlan.BY_NUMBER);
    }

    @Test
    void everyFeatureThatIsLeftOutIsNamed() {
        assertThat(ZonePlan.of("oslo.geojson", features, "NAME").notes(Set.of()))
                .map(Status::text)
                .containsExactly(
                        "New: North.",
                        "Left out, as they are not polygons: feature 3 (no geometry).",
                        "Left out, as they lack that property: feature 2.");
    }

    @Test
    void polygonsCanBeNamedWithoutAProperty() {
        assertThat(ZonePlan.of("oslo.geojson.gz", features, ZonePlan.BY_NUMBER).zones())
                .map(ZonePlan.Zone::name)
                .containsExactly("oslo-1", "oslo-2");
    }
}
