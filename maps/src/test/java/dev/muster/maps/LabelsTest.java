package dev.muster.maps;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import javafx.geometry.Point2D;
import javafx.geometry.Rectangle2D;
import org.junit.jupiter.api.Test;

class LabelsTest {
    @Test
    void cellThatHoldsLondonAndGlasgowIsNamedLondonFirstAndNeverGlasgow() {
        Bounds britain = new Bounds(50.625, -11.25, 56.25, 0);
        List<MapLabel> labels = labels(BasemapTest.view(50, 0, 2, 800, 600), britain);

        assertThat(labels.get(0)).matches(label -> label.text().equals("London") && label.namesData());
        assertThat(labels).extracting(MapLabel::text).contains("Moscow").doesNotContain("Glasgow", "Birmingham");
    }

    @Test
    void largeCellIsNamedAfterWhereItsUsersAre() {
        HeatShape britain = new HeatShape("gc", new Bounds(50.625, -11.25, 56.25, 0), 100)
                .focusedOn(Bounds.around(53.48, -2.24, 12));

        assertThat(labelsOf(BasemapTest.view(50, 0, 2, 800, 600), List.of(britain)))
                .extracting(MapLabel::text)
                .startsWith("Manchester")
                .doesNotContain("London");
    }

    @Test
    void smallTownIsNamedOnlyWhereTheHeatIs() {
        Viewport europe = BasemapTest.view(57, -4, 5, 800, 600);

        assertThat(labels(europe)).extracting(MapLabel::text).doesNotContain("Lerwick");
        assertThat(labels(europe, Bounds.around(60.155, -1.145, 10)).get(0).text())
                .isEqualTo("Lerwick");
    }

    @Test
    void crowdAtAStadiumIsNamedAfterItAndStreetsComeLast() {
        List<MapLabel> labels =
                labels(BasemapTest.view(53.463, -2.291, 15, 800, 600), Bounds.around(53.4631, -2.2914, 0.075));

        assertThat(labels.get(0))
                .matches(label -> label.text().equals("Old Trafford") && label.style() == MapLabel.Style.VENUE);
        assertThat(labels).extracting(MapLabel::text).contains("Chester Road");
        assertThat(labels.get(labels.size() - 1).style()).isEqualTo(MapLabel.Style.STREET);
    }

    @Test
    void markersAtOnePointSpreadOutAndKeepOffTheControls() {
        Rectangle2D control = new Rectangle2D(0, 0, 90, 300);
        FreeSpace space = new FreeSpace(400, 300, List.of(control));
        Point2D point = new Point2D(105, 150);

        List<Point2D> places = Stream.generate(() -> space.takeNear(point, 20).orElseThrow())
                .limit(21)
                .toList();

        assertThat(places).first().isEqualTo(point);
        assertThat(places).allSatisfy(place -> {
            assertThat(places).filteredOn(other -> other.distance(place) < 20).hasSize(1);
            assertThat(place.getX() - 10).isGreaterThanOrEqualTo(control.getMaxX());
        });
    }

    private static List<MapLabel> labels(Viewport view, Bounds... hot) {
        return labelsOf(
                view, Stream.of(hot).map(box -> new HeatShape("cell", box, 100)).toList());
    }

    private static List<MapLabel> labelsOf(Viewport view, List<HeatShape> shapes) {
        HeatCells heat = new HeatCells(shapes, new HeatScale(5, 500, "users"));
        return new LabelChooser(BasemapTest.BASEMAP, view).choose(new LabelChooser.Input(heat, Overlay.NONE, true));
    }
}
