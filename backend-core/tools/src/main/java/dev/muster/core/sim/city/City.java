package dev.muster.core.sim.city;

import dev.muster.core.model.Position;
import java.util.Locale;

/** A city whose streets ship with Muster. */
public enum City {
    MANCHESTER(new Position(53.4792, -2.2442)),
    PARIS(new Position(48.8626, 2.3400));

    private final Position centre;

    City(Position centre) {
        this.centre = centre;
    }

    public Position centre() {
        return centre;
    }

    /** Returns the name of its folder, which also starts its people's ids. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
