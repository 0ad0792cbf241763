package dev.muster.maps;

import java.util.Locale;
import java.util.stream.Stream;

/**
 * A named point: a town, a district or a venue.
 *
 * @param country its ISO 3166-1 alpha-2 code
 * @param population 0 if it is not known
 */
public record Place(String name, Kind kind, String country, int population, double latitude, double longitude) {
    public enum Kind {
        CAPITAL,
        TOWN,
        DISTRICT,
        STADIUM,
        STATION,
        LANDMARK,
        SQUARE;

        /** Whether it is one exact spot, rather than a settlement. */
        public boolean isVenue() {
            return compareTo(STADIUM) >= 0;
        }

        static Kind of(String word) {
            return valueOf(word.toUpperCase(Locale.ROOT));
        }
    }

    public Bounds point() {
        return Bounds.point(latitude, longitude);
    }

    /**
     * Returns how far around it a map should show. For a town that grows with the population, to 20 km for London. Where
     * streets are built in, it stops at a view in which they can be made out.
     */
    public double viewKilometers() {
        boolean onStreets =
                Stream.of(DetailedCity.values()).anyMatch(city -> city.bounds.contains(latitude, longitude));
        return Math.max(2, Math.min(onStreets ? 3 : 30, Math.pow(population, 0.4) / 30));
    }

    double kilometersTo(double otherLatitude, double otherLongitude) {
        double north = otherLatitude - latitude;
        double east = degreesEastTo(otherLongitude) * Math.cos(Math.toRadians((latitude + otherLatitude) / 2));
        return Math.sqrt(north * north + east * east) * Bounds.KILOMETERS_PER_DEGREE;
    }

    /** Returns the shorter way round to a longitude, which is negative if that is westwards. */
    double degreesEastTo(double otherLongitude) {
        double east = otherLongitude - longitude;
        return east > 180 ? east - 360 : east < -180 ? east + 360 : east;
    }
}
