package dev.muster.maps;

import java.util.List;

/**
 * A box, or a shape inside one, with a value.
 *
 * @param diffuse whether the value is spread thinly over it, so that it is drawn faintly and under the others
 * @param corners of its shape; none if it fills its box
 */
public record HeatShape(String name, Bounds bounds, double value, boolean diffuse, List<Bounds> corners) {
    public HeatShape(String name, Bounds bounds, double value, boolean diffuse) {
        this(name, bounds, value, diffuse, List.of());
    }

    /** One that crosses the antimeridian is cut off there, and drawn on the side of its first corner. */
    public static HeatShape polygon(String name, List<Bounds> corners, double value, boolean diffuse) {
        double first = corners.get(0).longitude();
        List<Bounds> cut = corners.stream()
                .map(corner -> Math.abs(corner.longitude() - first) > 180
                        ? Bounds.point(corner.latitude(), Math.copySign(180, first))
                        : corner)
                .toList();
        return new HeatShape(name, cut.stream().reduce(Bounds::union).orElseThrow(), value, diffuse, cut);
    }
}
