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

    /** The cap to use: twice the interval, which lets through half of the positions of people who walk. */
    public static Duration capFor(Duration interval) {
        return interval.multipliedBy(2);
    }

    public CellPolicy choose(double rate, Duration interval) {
        CellMode mode = rate > directAbove ? CellMode.DIRECT : rate > splitAbove ? CellMode.SPLIT : CellMode.CELL;
        return new CellPolicy(mode, capAbove > 0 && rate > capAbove ? capFor(interval) : Duration.ZERO);
    }

    /** The highest policy that a cell may keep at this rate, once it has stepped up to it. */
    CellPolicy keep(double rate, Duration interval) {
        return choose(rate / HYSTERESIS, interval);
    }
}
