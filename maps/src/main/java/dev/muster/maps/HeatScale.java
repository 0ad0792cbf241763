package dev.muster.maps;

import java.util.ArrayList;
import java.util.List;

/**
 * A logarithmic scale for the heat's colours. Values beyond its ends take the ends' colours.
 *
 * @param unit what the values count, for the legend
 */
public record HeatScale(long min, long max, String unit) {
    /** The share of the legend's width that is kept clear between two numbers. */
    private static final double TICK_SPACING = 0.19;

    /** The last number is the longest, and lies wholly to the left of its place. */
    private static final double LAST_TICK_SPACING = 0.24;

    /** The ends are adjusted if need be, so that the minimum is at least 1 and the maximum is above it. */
    public HeatScale {
        min = Math.max(1, min);
        max = Math.max(min + 1, max);
    }

    /** Returns where a value lies on the scale, from 0 to 1. */
    double position(double value) {
        return value > min ? Math.min(1, Math.log(value / min) / Math.log((double) max / min)) : 0;
    }

    /** Returns the values to write on a legend: both ends, and the round ones between that there is room for. */
    List<Long> ticks() {
        List<Long> ticks = new ArrayList<>(List.of(min));
        for (long power = 1; power <= max && power <= Long.MAX_VALUE / 10; power *= 10) {
            for (long value : List.of(power, 2 * power, 5 * power)) {
                double at = position((double) value);
                if (at - position((double) ticks.get(ticks.size() - 1)) >= TICK_SPACING
                        && 1 - at >= LAST_TICK_SPACING) {
                    ticks.add(value);
                }
            }
        }
        ticks.add(max);
        return ticks;
    }
}
