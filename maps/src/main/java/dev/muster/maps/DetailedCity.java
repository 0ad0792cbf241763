package dev.muster.maps;

import java.util.Locale;

/** A city whose streets are built in. */
enum DetailedCity {
    MANCHESTER("GB", 53.41, -2.37, 53.54, -2.13),
    PARIS("FR", 48.81, 2.22, 48.94, 2.47);

    final String country;

    @SuppressWarnings("ImmutableEnumChecker") // It is a record of numbers.
    final Bounds bounds;

    DetailedCity(String country, double south, double west, double north, double east) {
        this.country = country;
        bounds = new Bounds(south, west, north, east);
    }

    String resource(String layer) {
        return "/dev/muster/cities/" + name().toLowerCase(Locale.ROOT) + "/" + layer + ".geojson.gz";
    }
}
