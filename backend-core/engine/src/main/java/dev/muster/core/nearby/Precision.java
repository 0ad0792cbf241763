package dev.muster.core.nearby;

import dev.muster.core.model.WireEnum;

/** How much of a position a friend is given. */
public enum Precision implements WireEnum {
    NONE,
    /** The centre of the geohash-6 cell, a box of about 1.2 km by 0.6 km. */
    COARSE,
    EXACT
}
