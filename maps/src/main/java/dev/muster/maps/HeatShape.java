package dev.muster.maps;

import java.util.List;

/**
 * An area of a heatmap, which is coloured by its value: a box, or a polygon inside that box.
 *
 * @param corners the polygon's corners; empty if the shape is the whole box
 * @param focus where most of what it counts is, which is the place that the map names; by default, the whole box
 */
public record HeatShape(String name, Bounds bounds, double value, List<Bounds> corners, Bounds focus) {
    public HeatShape(String name, Bounds bounds, double value) {
        this(name, bounds, value, List.of(), bounds);
    }

    public HeatShape focusedOn(Bounds part) {
        return new HeatShape(name, bounds, value, corners, part);
    }

    /**
     * Returns a polygon. If it crosses the antimeridian it is cut off there, and drawn on the side of its first corner.
     */
    public static HeatShape polygon(String name, List<Bounds> corners, double value) {
        double first = corners.get(0).longitude();
        List<Bounds> cut = corners.stream()
                .map(corner -> Math.abs(corner.longitude() - first) > 180
                        ? Bounds.point(corner.latitude(), Math.copySign(180, first))
                        : corner)
                .toList();
        Bounds box = cut.stream().reduce(Bounds::union).orElseThrow();
        return new HeatShape(name, box, value, cut, box);
    }
}
