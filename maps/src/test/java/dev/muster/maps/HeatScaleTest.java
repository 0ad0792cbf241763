package dev.muster.maps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import javafx.scene.paint.Color;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeatScaleTest {
    private final HeatScale scale = new HeatScale(5, 50_000, "users");

    @Test
    void eachTenfoldIsAnEqualStep() {
        assertThat(scale.position(50)).isCloseTo(0.25, within(1e-9));
        assertThat(scale.position(5_000)).isCloseTo(0.75, within(1e-9));
    }

    @Test
    void valuesPastTheEndsTakeTheEndsColours() {
        assertThat(scale.position(0)).isZero();
        assertThat(scale.position(1)).isZero();
        assertThat(scale.position(1_000_000)).isOne();
    }

    @ParameterizedTest
    @CsvSource({"5, 5", "0, 3", "7, 9", "13, 2871", "1, 9223372036854775807"})
    void anyRangeHasAFewRisingTicksFromEndToEnd(long min, long max) {
        HeatScale fitted = new HeatScale(min, max, "users");

        assertThat(fitted.ticks())
                .isSorted()
                .doesNotHaveDuplicates()
                .hasSizeBetween(2, 6)
                .startsWith(fitted.min())
                .endsWith(fitted.max());
    }

    @Test
    void lightnessAloneOrdersTheColours() {
        assertThat(IntStream.rangeClosed(0, 20).mapToDouble(i -> luminance(ColorRamp.ON_DARK.at(i / 20.0))))
                .isSorted();
        assertThat(IntStream.rangeClosed(0, 20).mapToDouble(i -> -luminance(ColorRamp.ON_LIGHT.at(i / 20.0))))
                .isSorted();
    }

    private static double luminance(Color color) {
        return 0.2126 * Math.pow(color.getRed(), 2.2)
                + 0.7152 * Math.pow(color.getGreen(), 2.2)
                + 0.0722 * Math.pow(color.getBlue(), 2.2);
    }
}
