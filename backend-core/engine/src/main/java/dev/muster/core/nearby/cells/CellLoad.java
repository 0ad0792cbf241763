package dev.muster.core.nearby.cells;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.util.Map;
import java.util.TreeMap;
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

    /** Merges the emptiest cells into their parents until there are few enough. */
    public static Map<String, CellLoad> mergedTo(int most, Map<String, CellLoad> cells) {
        Map<String, CellLoad> kept = cells;
        for (long fewest = 2; kept.size() > most; fewest *= 2) {
            Map<String, CellLoad> merged = new TreeMap<>();
            for (Map.Entry<String, CellLoad> cell : kept.entrySet()) {
                String name = cell.getKey();
                merged.merge(
                        cell.getValue().users() < fewest && name.length() > 1
                                ? name.substring(0, name.length() - 1)
                                : name,
                        cell.getValue(),
                        CellLoad::plus);
            }
            kept = merged;
        }
        return kept;
    }
}
