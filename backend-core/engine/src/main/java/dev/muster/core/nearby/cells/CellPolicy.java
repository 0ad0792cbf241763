package dev.muster.core.nearby.cells;

import dev.muster.core.model.SchemaName;
import dev.muster.core.text.Durations;
import java.time.Duration;

/**
 * How a cell's positions travel.
 *
 * @param cap the least time between two publishes for one user; zero for no cap
 */
@SchemaName("CellPolicy")
public record CellPolicy(CellMode mode, Duration cap) {
    public static final CellPolicy USUAL = new CellPolicy(CellMode.CELL, Duration.ZERO);

    public String words() {
        return mode.word() + (cap.isZero() ? "" : ", capped at " + Durations.seconds(cap));
    }
}
