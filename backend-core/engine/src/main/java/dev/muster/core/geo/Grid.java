package dev.muster.core.geo;

import ch.hsr.geohash.BoundingBox;
import ch.hsr.geohash.GeoHash;
import ch.hsr.geohash.WGS84Point;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * The geohash cells of one precision. Cells narrow to nothing at the poles, where a small disc would touch thousands,
 * so beyond 80° of latitude each polar cap counts as a single cell.
 *
 * @param precision the length of a cell's name
 */
public record Grid(int precision) {
    /** The cells whose centres stand in for coarse positions. */
    public static final Grid COARSE = new Grid(6);

    private static final String LETTERS = "0123456789bcdefghjkmnpqrstuvwxyz";
    private static final double CAP_LATITUDE = 80;
    private static final double METERS_PER_DEGREE = Math.toRadians(Distance.EARTH_RADIUS_METERS);

    /**
     * The finest grid whose cells are about as tall as the radius. It is never finer than {@link #COARSE}, so that a
     * position and its coarse stand-in always share a cell.
     */
    public static Grid forRadius(double meters) {
        Grid grid = COARSE;
        while (grid.precision > 1 && grid.height() * METERS_PER_DEGREE < 0.9 * meters) {
            grid = new Grid(grid.precision - 1);
        }
        return grid;
    }

    public String geohash(Position position) {
        return GeoHash.geoHashStringWithCharacterPrecision(position.latitude(), position.longitude(), precision);
    }

    public Position centre(Position position) {
        WGS84Point centre = GeoHash.withCharacterPrecision(position.latitude(), position.longitude(), precision)
                .getBoundingBoxCenter();
        return new Position(centre.getLatitude(), centre.getLongitude());
    }

    /** The geohash, or the name of a polar cap. */
    public String cell(Position position) {
        double latitude = (row(position.latitude()) + 0.5) * height() - 90;
        return Math.abs(latitude) > CAP_LATITUDE ? polarCap(latitude) : geohash(position);
    }

    public static boolean isPolarCap(String cell) {
        return cell.equals(polarCap(90)) || cell.equals(polarCap(-90));
    }

    /** Whether a geohash lies in a cap. */
    public static boolean isPolar(String geohash) {
        return Math.abs(GeoHash.fromGeohashString(geohash)
                        .getBoundingBoxCenter()
                        .getLatitude())
                > CAP_LATITUDE;
    }

    /** The cells that a cell is split into, whose names are two characters longer. */
    public static List<String> parts(String cell) {
        return children(cell).stream()
                .flatMap(child -> children(child).stream())
                .toList();
    }

    /** The 32 cells whose names are one character longer. */
    public static List<String> children(String cell) {
        return LETTERS.chars().mapToObj(letter -> cell + (char) letter).toList();
    }

    public static Box boxOf(String geohash) {
        BoundingBox box = GeoHash.fromGeohashString(geohash).getBoundingBox();
        return new Box(box.getWestLongitude(), box.getSouthLatitude(), box.getEastLongitude(), box.getNorthLatitude());
    }

    /** How many geohashes {@link #cellsIn} would give. */
    public long countIn(Box area) {
        return (row(area.north()) - row(area.south()) + 1) * (column(area.east()) - column(area.west()) + 1);
    }

    /** The geohash of every cell that an area touches, polar ones too. */
    public List<String> cellsIn(Box area) {
        List<String> cells = new ArrayList<>();
        for (long row = row(area.south()); row <= row(area.north()); row++) {
            for (long column = column(area.west()); column <= column(area.east()); column++) {
                cells.add(geohash(new Position((row + 0.5) * height() - 90, (column + 0.5) * width() - 180)));
            }
        }
        return cells;
    }

    /** The one of its cell's {@link #parts} that holds a position. */
    public String part(Position position) {
        return new Grid(precision + 2).geohash(position);
    }

    /** The cell that holds a geohash. The geohash may be of this precision or longer, and in any letter case. */
    public String containing(String geohash) {
        String name = geohash.strip().toLowerCase(Locale.ROOT);
        if (!name.matches("[" + LETTERS + "]{" + precision + ",12}")) {
            throw Refusal.badInput("A cell is a geohash of " + precision + " characters, from " + LETTERS + ".");
        }
        return name.substring(0, precision);
    }

    /** Every cell that touches the disc, and no other. */
    public Set<String> cover(Position centre, double meters) {
        Set<String> cells = new TreeSet<>();
        double reach = meters / METERS_PER_DEGREE;
        long columns = Math.round(360 / width());
        long ownColumn = (long) Math.floor((centre.longitude() + 180) / width());
        for (long row = row(centre.latitude() - reach); row <= row(centre.latitude() + reach); row++) {
            double south = row * height() - 90;
            double middle = south + height() / 2;
            if (Math.abs(middle) > CAP_LATITUDE) {
                cells.add(polarCap(middle));
                continue;
            }
            for (int side : new int[] {-1, 1}) {
                for (long step = 0; step <= columns / 2; step++) {
                    double west = (ownColumn + side * step) * width() - 180;
                    if (metersTo(centre, south, west) > meters) {
                        break;
                    }
                    cells.add(geohash(new Position(middle, Math.IEEEremainder(west + width() / 2, 360))));
                }
            }
        }
        return cells;
    }

    /**
     * The distance to the nearest point of a cell. On a cell's east or west edge, that point lies a little nearer the
     * pole than the given position.
     */
    private double metersTo(Position from, double south, double west) {
        double gap = Math.max(0, Math.max(west - from.longitude(), from.longitude() - west - width()));
        double latitude = Math.toRadians(from.latitude());
        double nearest =
                Math.toDegrees(Math.atan2(Math.sin(latitude), Math.cos(latitude) * Math.cos(Math.toRadians(gap))));
        return Distance.meters(from.latitude(), Math.max(south, Math.min(south + height(), nearest)), gap);
    }

    private long row(double latitude) {
        return Math.max(0, Math.min(Math.round(180 / height()) - 1, (long) Math.floor((latitude + 90) / height())));
    }

    private long column(double longitude) {
        return Math.min(Math.round(360 / width()) - 1, (long) Math.floor((longitude + 180) / width()));
    }

    /** A cell's height in degrees. Each character holds five bits, which alternate between longitude and latitude. */
    private double height() {
        return 180.0 / (1L << (5 * precision / 2));
    }

    private double width() {
        return 360.0 / (1L << ((5 * precision + 1) / 2));
    }

    /** The name of a polar cap. Each has a letter that no geohash has. */
    private static String polarCap(double latitude) {
        return latitude > 0 ? "north" : "south";
    }
}
