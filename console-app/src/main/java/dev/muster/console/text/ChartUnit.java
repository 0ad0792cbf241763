package dev.muster.console.text;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** What a chart's values are in, which decides how they are written and where its ticks fall. */
public enum ChartUnit {
    COUNT,
    /** How often something happened in each step, so that the points add up to a total. */
    PER_STEP,
    PER_SECOND,
    MILLISECONDS,
    BYTES;

    public boolean isWhole() {
        return this != PER_SECOND && this != MILLISECONDS;
    }

    /** Writes a value in full, with its unit. NaN is a value that is not known. */
    public String format(double value) {
        if (Double.isNaN(value)) {
            return Formats.UNKNOWN;
        }
        return switch (this) {
            case COUNT, PER_STEP -> value == Math.rint(value) ? Formats.count(value) : Formats.rate(value);
            case PER_SECOND -> Formats.rate(value) + "/s";
            case MILLISECONDS -> Formats.delay(Duration.ofNanos(Math.round(value * 1e6)));
            case BYTES -> Formats.bytes(Math.round(value));
        };
    }

    /** Writes a round value briefly, for an axis. */
    public String tick(double value) {
        return switch (this) {
            case COUNT, PER_STEP -> brief(value);
            case PER_SECOND -> brief(value) + "/s";
            case MILLISECONDS -> value < 1_000 ? brief(value) + " ms" : brief(value / 1_000) + " s";
            case BYTES -> Formats.bytes(Math.round(value)).replace(".0 ", " ");
        };
    }

    private static String brief(double value) {
        int thousands = value >= 1e6 ? 2 : value >= 1e3 ? 1 : 0;
        return new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.US))
                        .format(value / Math.pow(1e3, thousands))
                + List.of("", "K", "M").get(thousands);
    }
}
