package dev.muster.maps;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GazetteerTest {
    private static final Gazetteer GAZETTEER = BasemapTest.BASEMAP.gazetteer();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sao paulo|São Paulo, Brazil",
                "  SÃO-PAULO |São Paulo, Brazil",
                "lodz|Łódź, Poland",
                "lond|London, United Kingdom",
                "London, Canada|London, Canada",
                "iceland|Reykjavík, Iceland",
                "wembley|Wembley, United Kingdom",
                "manches|Manchester, United Kingdom",
                "wembley au|Wembley, Australia",
                "old trafford|Old Trafford (stadium), Manchester",
                "sebastien charlety|Stade Sébastien-Charléty (stadium), Paris",
                "gare du nord|Gare du Nord (station), Paris"
            })
    void searchForgivesCaseAccentsAndPunctuation(String typed, String label) {
        assertThat(labels(typed)).first().isEqualTo(label);
    }

    @Test
    void namesakesInOneCountryHaveDifferentLabelsAndEachLabelFindsItsPlace() {
        List<Gazetteer.Match> matches = GAZETTEER.search("Springfield, United States");

        assertThat(matches)
                .hasSizeGreaterThan(8)
                .extracting(Gazetteer.Match::label)
                .doesNotHaveDuplicates();
        assertThat(matches.subList(0, 3))
                .allSatisfy(match ->
                        assertThat(GAZETTEER.search(match.label())).first().isEqualTo(match));
    }

    @Test
    void searchForNothingOrNonsenseFindsNothing() {
        assertThat(labels(" ")).isEmpty();
        assertThat(labels("qqzz")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "53.4635, -2.2920, 0.075, Old Trafford",
        "48.8805, 2.3550, 0.5, Gare du Nord",
        "51.556, -0.2796, 0.5, Wembley",
        "51.556, -0.2796, 12, London",
        "53.4, -5.6, 400, London",
        "47.5, 2.5, 280, Paris",
        "-50, -130, 1, Open sea"
    })
    void boxIsNamedAsAPersonWouldAtItsSize(double latitude, double longitude, double kilometers, String name) {
        assertThat(GAZETTEER.nameFor(Bounds.around(latitude, longitude, kilometers)))
                .isEqualTo(name);
    }

    private static List<String> labels(String typed) {
        return GAZETTEER.search(typed).stream().map(Gazetteer.Match::label).toList();
    }
}
