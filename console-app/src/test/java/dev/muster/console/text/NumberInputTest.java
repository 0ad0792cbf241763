package dev.muster.console.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumberInputTest {
    @ParameterizedTest
    @ValueSource(strings = {"50000", " 50,000 ", "50.000", "50 000", "50'000"})
    void thousandsMayBeSetApartInAnyUsualWay(String text) {
        assertThat(NumberInput.parseInt(text, "People")).isEqualTo(50_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2.5", "2,5", " 2.50"})
    void decimalsMayFollowAPointOrAComma(String text) {
        assertThat(NumberInput.parseDecimal(text, "The interval")).isEqualTo(2.5);
    }

    @Test
    void whatCouldBeReadInTwoWaysIsRefusedByName() {
        assertThatThrownBy(() -> NumberInput.parseInt("50,5", "People")).hasMessage("People must be a whole number.");
        assertThatThrownBy(() -> NumberInput.parseDecimal("1,000", "The cap"))
                .hasMessageStartingWith("The cap must be");
    }
}
