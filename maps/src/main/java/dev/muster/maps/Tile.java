package dev.muster.maps;

/**
 * A box with a value.
 *
 * @param diffuse whether the value is spread thinly over the box, which is then drawn faintly and under the others
 */
public record Tile(String name, Bounds bounds, double value, boolean diffuse) {}
