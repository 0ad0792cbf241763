package dev.muster.maps;

/** A box on the Earth, in WGS 84 degrees. */
public record Bounds(double south, double west, double north, double east) {
    /** The part of the world where nearly everybody lives, which is the map's default view. */
    public static final Bounds INHABITED = new Bounds(-48, -135, 68, 178);

    static final double KILOMETERS_PER_DEGREE = 111.2;

    public static Bounds point(double latitude, double longitude) {
        return new Bounds(latitude, longitude, latitude, longitude);
    }

    /** Returns a square that extends about {@code kilometers} from a point in each direction. */
    public static Bounds around(double latitude, double longitude, double kilometers) {
        double tall = kilometers / KILOMETERS_PER_DEGREE;
        double wide = Math.min(180, tall / Math.cos(Math.toRadians(latitude)));
        return new Bounds(latitude - tall, longitude - wide, latitude + tall, longitude + wide);
    }

    public double latitude() {
        return (south + north) / 2;
    }

    public double longitude() {
        return (west + east) / 2;
    }

    public Bounds union(Bounds other) {
        return new Bounds(
                Math.min(south, other.south),
                Math.min(west, other.west),
                Math.max(north, other.north),
                Math.max(east, other.east));
    }

    /**
     * Returns this box with a margin, grown if needed to extend at least {@code kilometers} from its centre in each
     * direction.
     */
    public Bounds padded(double kilometers) {
        double tall = (north - south) / 10;
        double wide = (east - west) / 10;
        return new Bounds(south - tall, west - wide, north + tall, east + wide)
                .union(around(latitude(), longitude(), kilometers));
    }

    /** Whether the two boxes share any point, even only an edge. */
    public boolean intersects(Bounds other) {
        return south <= other.north && north >= other.south && west <= other.east && east >= other.west;
    }

    public boolean contains(Bounds other) {
        return south <= other.south && north >= other.north && west <= other.west && east >= other.east;
    }

    /** Returns the length of the longer side. */
    double kilometersAcross() {
        return KILOMETERS_PER_DEGREE * Math.max(north - south, (east - west) * Math.cos(Math.toRadians(latitude())));
    }

    /** The south and west edges are inside, and the others are not, so that a point is in only one cell of a grid. */
    public boolean contains(double latitude, double longitude) {
        return latitude >= south && latitude < north && longitude >= west && longitude < east;
    }
}
