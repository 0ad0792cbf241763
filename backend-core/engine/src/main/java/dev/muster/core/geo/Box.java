package dev.muster.core.geo;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import java.util.Arrays;

/** An area between two meridians and two parallels, in degrees. Its text is GeoJSON's {@code bbox}, with commas. */
public record Box(double west, double south, double east, double north) {
    public Box {
        if (!(-180 <= west && west <= east && east <= 180 && -90 <= south && south <= north && north <= 90)) {
            throw notABox();
        }
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Box parse(String text) {
        try {
            double[] edges = Arrays.stream(text.split(",", -1))
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            if (edges.length != 4) {
                throw notABox();
            }
            return new Box(edges[0], edges[1], edges[2], edges[3]);
        } catch (NumberFormatException e) {
            throw notABox();
        }
    }

    public boolean contains(Position position) {
        return west <= position.longitude()
                && position.longitude() <= east
                && south <= position.latitude()
                && position.latitude() <= north;
    }

    public boolean intersects(Box other) {
        return west <= other.east && other.west <= east && south <= other.north && other.south <= north;
    }

    @JsonValue
    @Override
    public String toString() {
        return west + "," + south + "," + east + "," + north;
    }

    private static Refusal notABox() {
        return Refusal.badInput("bbox must be west,south,east,north in degrees, such as -2.3,53.4,-2.2,53.5."
                + " Ask twice for an area that crosses longitude 180.");
    }
}
