package dev.muster.console.screen.drills;

import dev.muster.styles.Css;

/** The style classes that give each person one colour on both phones. {@code side} is 0 for the left phone, and 1 for the right. */
record PhoneColours(int side) {
    String own() {
        return Css.series(2 * side);
    }

    /** The first friend has the other phone. */
    String ofFriend(int index) {
        return Css.series(index == 0 ? 2 * (1 - side) : index == 1 ? 1 + 4 * side : 4 - side);
    }
}
