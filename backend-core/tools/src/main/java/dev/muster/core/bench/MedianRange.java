package dev.muster.core.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** The median of some runs, and their range. */
public record MedianRange(double median, double least, double most) {
    public static MedianRange of(Collection<Double> runs) {
        List<Double> sorted = runs.stream().sorted().toList();
        return new MedianRange(
                (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2,
                sorted.get(0),
                sorted.get(sorted.size() - 1));
    }

    public static <R> MedianRange of(Collection<R> rounds, Function<R, Double> figure) {
        return of(rounds.stream().map(figure).toList());
    }

    @Override
    public String toString() {
        return format(median) + " (" + format(least) + "–" + format(most) + ")";
    }

    /** Rounds to three significant digits. */
    public static String format(double figure) {
        return BigDecimal.valueOf(figure)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}
