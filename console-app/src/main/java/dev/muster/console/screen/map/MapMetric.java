package dev.muster.console.screen.map;

import dev.muster.console.screen.RiderHexagons;
import dev.muster.console.screen.UserHeatmap;
import dev.muster.console.text.Formats;
import dev.muster.core.model.WireEnum;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.maps.HeatScale;
import java.util.function.ToDoubleFunction;

/** What the map's colours stand for. */
@SuppressWarnings("ImmutableEnumChecker") // A scale is a record of values, and a method reference has no state.
enum MapMetric implements WireEnum {
    USERS(UserHeatmap.SCALE, CellLoad::users),
    PUBLISHES(new HeatScale(1, 10_000, "Publishes/s in a cell"), CellLoad::publishes),
    DELIVERIES(new HeatScale(1, 100_000, "Broker deliveries/s in a cell"), CellLoad::deliveries),
    /** Drawn as H3 hexagons, which have a value of their own. */
    RIDERS(RiderHexagons.SCALE, CellLoad::users);

    private final HeatScale scale;

    private final ToDoubleFunction<CellLoad> figure;

    MapMetric(HeatScale scale, ToDoubleFunction<CellLoad> figure) {
        this.scale = scale;
        this.figure = figure;
    }

    HeatScale scale() {
        return scale;
    }

    boolean isRate() {
        return this == PUBLISHES || this == DELIVERIES;
    }

    double valueIn(UserHeatmap.MapCell mapCell) {
        return figure.applyAsDouble(mapCell.cell().load());
    }

    String format(double value) {
        return isRate()
                ? Formats.rate(value) + " " + word() + "/s"
                : Formats.count(Math.round(value), this == USERS ? "user" : "rider");
    }
}
