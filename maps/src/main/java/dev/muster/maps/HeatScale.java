package dev.muster.maps;

import java.util.List;
import java.util.stream.Stream;
import javafx.scene.paint.Color;

/**
 * A fixed logarithmic scale, so that one colour means one value on every day and at every zoom. Its colours are samples of
 * viridis (Stéfan van der Walt and Nathaniel Smith, CC0), which colour-blind readers can tell apart.
 *
 * @param unit what the values count, for the legend
 */
public record HeatScale(long min, long max, String unit) {
    static final List<Color> COLORS = Stream.of("#414487", "#2a788e", "#22a884", "#7ad151", "#fde725")
            .map(Color::web)
            .toList();

    /** The ends are adjusted if need be, so that the minimum is at least 1 and the maximum is above it. */
    public HeatScale {
        min = Math.max(1, min);
        max = Math.max(min + 1, max);
    }

    /** Returns where a value lies on the scale, from 0 to 1. */
    double position(double value) {
        return Math.max(0, Math.min(1, Math.log(value / min) / Math.log((double) max / min)));
    }

    Color color(double value) {
        double steps = position(value) * (COLORS.size() - 1);
        int below = Math.min((int) steps, COLORS.size() - 2);
        return COLORS.get(below).interpolate(COLORS.get(below + 1), steps - below);
    }
}
