package dev.muster.core.imports;

import dev.muster.core.text.Json;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One column of the first rows.
 *
 * @param index from 0
 * @param values those that are not empty, in order
 * @param shape the commonest among the values
 */
record Column(int index, ColumnName name, List<String> values, Shape shape) {
    static Column of(int index, String name, List<EdgeFile.Row> rows) {
        List<String> values = rows.stream()
                .map(row -> row.cell(index))
                .filter(value -> !value.isEmpty())
                .toList();
        Map<Shape, Integer> counts = new EnumMap<>(Shape.class);
        values.forEach(value -> counts.merge(Shape.of(value), 1, Integer::sum));
        Shape shape = counts.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(Shape.EMPTY);
        return new Column(index, new ColumnName(name), values, shape);
    }

    /** Names a column in a message, by its number from 1 and its name if it has one. */
    static String label(int index, String name) {
        return (index + 1) + (name.isEmpty() ? "" : " " + Json.write(name));
    }

    String label() {
        return label(index, name.text());
    }

    boolean couldHoldIds() {
        return shape != Shape.EMPTY && shape != Shape.DATE && shape != Shape.BOOLEAN && !name.isAttribute();
    }

    /** Ids that a spreadsheet has turned into decimals still count as numbers. */
    boolean looksLike(Column other) {
        return shape == other.shape || (isWholeNumbers() && other.isWholeNumbers());
    }

    boolean isUniform() {
        return values.stream().allMatch(value -> Shape.of(value) == shape);
    }

    boolean isConstant() {
        return values.stream().distinct().count() == 1;
    }

    /** Whether each value is a number above the one before, by at most {@code maxStep}. */
    boolean rises(long maxStep) {
        if (values.size() < 2 || !values.stream().allMatch(value -> value.matches("\\d{1,18}"))) {
            return false;
        }
        return IntStream.range(1, values.size())
                .mapToLong(at -> Long.parseLong(values.get(at)) - Long.parseLong(values.get(at - 1)))
                .allMatch(step -> step >= 1 && step <= maxStep);
    }

    double meanLength() {
        return values.stream().mapToInt(String::length).average().orElse(0);
    }

    /** The share of their values that both have, from 0 to 1. Users turn up in both columns of ids. */
    double overlap(Column other) {
        Set<String> all = new HashSet<>(values);
        long shared = other.values.stream().distinct().filter(all::contains).count();
        all.addAll(other.values);
        return all.isEmpty() ? 0 : (double) shared / all.size();
    }

    private boolean isWholeNumbers() {
        return shape == Shape.INTEGER
                || (shape == Shape.DECIMAL && values.stream().allMatch(value -> value.matches("\\d+([.,]0+)?")));
    }
}
