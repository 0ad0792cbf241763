package dev.muster.core.sim.city;

import dev.muster.core.model.Position;
import java.util.Locale;

/** A city whose streets ship with Muster. */
public enum City {
    MANCHESTER(53.4792, -2.2442),
    PARIS(48.8626, 2.3400);

    private final double latitude;
    private final double longitude;

    City(double latitude, double longitude) {
        this.latitude = latitude;
        this.longitude = longitude;
    }

    public Position centre() {
        return new Position(latitude, longitude);
    }

    /** Returns the name of its folder, which also starts its people's ids. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
