package dev.muster.console.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypedTest {
    @ParameterizedTest
    @ValueSource(strings = {"50000", " 50,000 ", "50.000", "50 000", "50'000"})
    void thousandsMayBeSetApartInAnyUsualWay(String text) {
        assertThat(Typed.whole(text, "People")).isEqualTo(50_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2.5", "2,5", " 2.50"})
    void decimalsMayFollowAPointOrAComma(String text) {
        assertThat(Typed.decimal(text, "The interval")).isEqualTo(2.5);
    }

    @Test
    void whatCouldBeReadInTwoWaysIsRefusedByName() {
        assertThatThrownBy(() -> Typed.whole("50,5", "People")).hasMessage("People must be a whole number.");
        assertThatThrownBy(() -> Typed.decimal("1,000", "The cap")).hasMessageStartingWith("The cap must be");
    }
}
