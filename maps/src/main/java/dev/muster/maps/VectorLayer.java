package dev.muster.maps;

import java.util.Arrays;
import java.util.function.IntConsumer;
import org.locationtech.jts.geom.Envelope;

/**
 * The features of one file, projected and packed into arrays: a city's streets would take ten times the memory as
 * objects. A feature has one or more parts (a line, or a polygon's rings), and a part is a run of points. Features,
 * parts and points are each numbered from 0. It never changes, so any thread may read it.
 */
final class VectorLayer {
    /** Coordinates are whole numbers of this unit, the finest in which the projected world fits an int. */
    static final double METERS_PER_UNIT = 0.01;

    private static final int FEATURES_PER_GROUP = 32;

    /** What a feature is. A lower rank is more important. Features that are alike share one instance. */
    record Properties(String kind, String name, int rank, boolean tunnel) {}

    private final int[] coordinates;
    private final int[] firstPoints;
    private final int[] firstParts;
    private final Properties[] properties;

    /** The index has two levels: a box for each feature, and one for each group of consecutive features. */
    private final int[] featureBoxes;

    private final int[] groupBoxes;

    /** {@code firstPoints} and {@code firstParts} each end with one more entry, which is the total. */
    VectorLayer(int[] coordinates, int[] firstPoints, int[] firstParts, Properties[] properties) {
        this.coordinates = coordinates;
        this.firstPoints = firstPoints;
        this.firstParts = firstParts;
        this.properties = properties;
        featureBoxes = boxes(1);
        groupBoxes = boxes(FEATURES_PER_GROUP);
    }

    int size() {
        return properties.length;
    }

    Properties properties(int feature) {
        return properties[feature];
    }

    String kind(int feature) {
        return properties[feature].kind();
    }

    String name(int feature) {
        return properties[feature].name();
    }

    /** A feature's parts end where those of the next begin. */
    int firstPart(int feature) {
        return firstParts[feature];
    }

    /** A part's points end where those of the next begin. */
    int firstPoint(int part) {
        return firstPoints[part];
    }

    double x(int point) {
        return coordinates[2 * point] * METERS_PER_UNIT;
    }

    double y(int point) {
        return coordinates[2 * point + 1] * METERS_PER_UNIT;
    }

    /** Returns the longer side of a feature's box, in projected metres. */
    double extent(int feature) {
        int at = 4 * feature;
        return METERS_PER_UNIT
                * Math.max(
                        (double) featureBoxes[at + 2] - featureBoxes[at],
                        (double) featureBoxes[at + 3] - featureBoxes[at + 1]);
    }

    /** Visits, in the file's order, each feature whose box meets the area. */
    void forEachIn(Envelope area, IntConsumer visitor) {
        int[] box = {units(area.getMinX()), units(area.getMinY()), units(area.getMaxX()), units(area.getMaxY())};
        for (int group = 0; 4 * group < groupBoxes.length; group++) {
            if (meets(groupBoxes, group, box)) {
                int end = Math.min(size(), (group + 1) * FEATURES_PER_GROUP);
                for (int feature = group * FEATURES_PER_GROUP; feature < end; feature++) {
                    if (meets(featureBoxes, feature, box)) {
                        visitor.accept(feature);
                    }
                }
            }
        }
    }

    static int units(double meters) {
        return (int) (meters / METERS_PER_UNIT);
    }

    private static boolean meets(int[] boxes, int index, int[] box) {
        int at = 4 * index;
        return boxes[at] <= box[2] && boxes[at + 2] >= box[0] && boxes[at + 1] <= box[3] && boxes[at + 3] >= box[1];
    }

    /** Returns the west, south, east and north of each run of this many features. */
    private int[] boxes(int features) {
        int[] boxes = new int[4 * ((size() + features - 1) / features)];
        for (int at = 0, first = 0; first < size(); at += 4, first += features) {
            Arrays.fill(boxes, at, at + 2, Integer.MAX_VALUE);
            Arrays.fill(boxes, at + 2, at + 4, Integer.MIN_VALUE);
            int end = firstPoint(firstPart(Math.min(size(), first + features)));
            for (int point = firstPoint(firstPart(first)); point < end; point++) {
                boxes[at] = Math.min(boxes[at], coordinates[2 * point]);
                boxes[at + 1] = Math.min(boxes[at + 1], coordinates[2 * point + 1]);
                boxes[at + 2] = Math.max(boxes[at + 2], coordinates[2 * point]);
                boxes[at + 3] = Math.max(boxes[at + 3], coordinates[2 * point + 1]);
            }
        }
        return boxes;
    }
}
