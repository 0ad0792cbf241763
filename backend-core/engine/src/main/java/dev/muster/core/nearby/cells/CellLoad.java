package dev.muster.core.nearby.cells;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.util.function.DoubleUnaryOperator;

/**
 * The users in a cell, and the traffic that they cause each second. A node's report holds thousands of these, so the
 * JSON is a bare array.
 *
 * @param fixes positions stored
 * @param publishes messages given to the broker
 * @param deliveries messages that the broker gave to nodes
 * @param pushes frames to the viewers who stand in the cell
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"users", "fixes", "publishes", "deliveries", "pushes"})
public record CellLoad(long users, double fixes, double publishes, double deliveries, double pushes) {
    public static final CellLoad NONE = of(0);

    public static CellLoad of(long users) {
        return new CellLoad(users, 0, 0, 0, 0);
    }

    public CellLoad plus(CellLoad other) {
        return new CellLoad(
                users + other.users,
                fixes + other.fixes,
                publishes + other.publishes,
                deliveries + other.deliveries,
                pushes + other.pushes);
    }

    /** Scales every figure, and rounds the rates to a hundredth. */
    public CellLoad times(double factor) {
        DoubleUnaryOperator scaled = rate -> Math.round(rate * factor * 100) / 100.0;
        return new CellLoad(
                Math.round(users * factor),
                scaled.applyAsDouble(fixes),
                scaled.applyAsDouble(publishes),
                scaled.applyAsDouble(deliveries),
                scaled.applyAsDouble(pushes));
    }
}
