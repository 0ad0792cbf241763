package dev.muster.maps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class HeatScaleTest {
    private final HeatScale scale = new HeatScale(5, 50_000, "users");

    @Test
    void eachTenfoldIsAnEqualStep() {
        assertThat(scale.position(50)).isCloseTo(0.25, within(1e-9));
        assertThat(scale.position(5_000)).isCloseTo(0.75, within(1e-9));
    }

    @Test
    void valuesPastTheEndsTakeTheEndsColours() {
        assertThat(scale.color(1)).isEqualTo(scale.color(5));
        assertThat(scale.color(1_000_000)).isEqualTo(scale.color(50_000)).isNotEqualTo(scale.color(5));
    }
}
