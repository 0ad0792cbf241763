package dev.muster.console.screen.map;

import dev.muster.console.live.Words;
import dev.muster.console.screen.Heat;
import dev.muster.console.screen.RiderHexes;
import dev.muster.core.model.WireEnum;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.maps.HeatScale;
import java.util.function.ToDoubleFunction;

/** What the map's colours stand for. */
@SuppressWarnings("ImmutableEnumChecker") // A scale is a record of values, and a method reference has no state.
enum Layer implements WireEnum {
    USERS(Heat.SCALE, CellLoad::users),
    PUBLISHES(new HeatScale(1, 10_000, "Publishes/s in a cell"), CellLoad::publishes),
    DELIVERIES(new HeatScale(1, 100_000, "Broker deliveries/s in a cell"), CellLoad::deliveries),
    /** Drawn as H3 hexagons. The table beside the map stays with users. */
    RIDERS(RiderHexes.SCALE, CellLoad::users);

    private final HeatScale scale;

    private final ToDoubleFunction<CellLoad> figure;

    Layer(HeatScale scale, ToDoubleFunction<CellLoad> figure) {
        this.scale = scale;
        this.figure = figure;
    }

    HeatScale scale() {
        return scale;
    }

    boolean isRate() {
        return this == PUBLISHES || this == DELIVERIES;
    }

    double of(Heat.Patch patch) {
        return figure.applyAsDouble(patch.cell().load());
    }

    String words(double value) {
        return this == USERS ? Words.count(Math.round(value), "user") : Words.rate(value) + " " + word() + "/s";
    }
}
