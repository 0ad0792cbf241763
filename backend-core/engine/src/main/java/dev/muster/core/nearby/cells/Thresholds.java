package dev.muster.core.nearby.cells;

import dev.muster.core.model.SchemaName;
import java.time.Duration;

/**
 * The rates at which a cell changes its policy, in positions a second.
 *
 * @param capAbove 0 for never
 */
@SchemaName("Thresholds")
public record Thresholds(int splitAbove, int directAbove, int capAbove) {
    /** A cell steps down only below this share of the rate at which it stepped up. */
    private static final double HYSTERESIS = 0.5;

    /** A cap lets through half of the positions of those who walk. */
    public static Duration capFor(Duration interval) {
        return interval.multipliedBy(2);
    }

    public CellPolicy choose(double rate, Duration interval) {
        CellMode mode = rate > directAbove ? CellMode.DIRECT : rate > splitAbove ? CellMode.SPLIT : CellMode.CELL;
        return new CellPolicy(mode, capAbove > 0 && rate > capAbove ? capFor(interval) : Duration.ZERO);
    }

    /** The policy that a rate would keep, coming from above. */
    CellPolicy keep(double rate, Duration interval) {
        return choose(rate / HYSTERESIS, interval);
    }
}
