package dev.muster.core.imports;

import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the two columns of ids, by their names and then by their values. It refuses if another pair is as likely. */
final class IdColumns {
    private static final int MAX_COLUMNS = 256;
    private static final int CANDIDATES_SHOWN = 6;

    /** From this many rows on, a column that only rises is no accident. */
    private static final int MANY_ROWS = 20;

    private final List<EdgeFile.Row> rows;
    private final boolean hasNames;
    private final List<Column> columns;

    /** {@code names} is empty if the columns have none. */
    IdColumns(List<String> names, List<EdgeFile.Row> rows) {
        this.rows = rows;
        hasNames = !names.isEmpty();
        int width = Math.max(
                Math.max(2, names.size()),
                rows.stream().mapToInt(row -> row.cells().size()).max().orElse(0));
        columns = IntStream.range(0, Math.min(width, MAX_COLUMNS))
                .mapToObj(index -> Column.of(index, index < names.size() ? names.get(index) : "", rows))
                .toList();
    }

    /** Their indexes, from 0. */
    List<Integer> find() {
        List<Column> found = rows.isEmpty() ? columns.subList(0, 2) : byName().orElseGet(this::byValues);
        return List.of(found.get(0).index(), found.get(1).index());
    }

    private Optional<List<Column>> byName() {
        List<Column> named = those(column ->
                column.name().style().isPresent() && column.shape() != Shape.DATE && column.shape() != Shape.BOOLEAN);
        List<List<Column>> groups = Arrays.stream(ColumnName.Style.values())
                .map(style -> named.stream()
                        .filter(column -> column.name().style().orElseThrow() == style)
                        .toList())
                .filter(group -> group.size() > 1)
                .toList();
        if (named.size() < 2) {
            List<Column> ids =
                    those(column -> (named.contains(column) || column.name().isId())
                            && !column.name().isRowNumber());
            boolean followRowKey = ids.size() == 2
                    && ids.get(0).index() == 1
                    && ids.get(1).index() == 2
                    && isRowKey(columns.get(0))
                    && !columns.get(0).name().plain().equals("id");
            return followRowKey ? Optional.of(ids) : Optional.empty();
        } else if (named.size() == 2 || groups.isEmpty()) {
            if (named.get(0).name().owner().equals(named.get(1).name().owner())
                    && named.get(0).name().style().orElseThrow()
                            != named.get(1).name().style().orElseThrow()) {
                throw ambiguous(
                        "Columns " + named.get(0).label() + " and "
                                + named.get(1).label() + " describe the same user.",
                        pairs(those(Column::couldHoldIds)));
            }
            return Optional.of(twoOf(named));
        } else if (groups.size() > 1 && !groups.get(0).contains(named.get(0))) {
            throw ambiguous(
                    "More than one pair of columns names users.",
                    groups.stream().flatMap(group -> pairs(group).stream()).toList());
        }
        boolean startsWithAPair =
                isPair(named.get(0), named.get(1)) && named.get(0).looksLike(named.get(1));
        return Optional.of(twoOf(
                startsWithAPair
                                && !groups.get(0).contains(named.get(1))
                                && groups.get(0).size() == 2
                                && named.get(1).name().style().orElseThrow() != ColumnName.Style.NAME
                        ? named
                        : groups.get(0)));
    }

    /** The first two, if each of the rest is plainly something else, such as who sent the request. */
    private List<Column> twoOf(List<Column> named) {
        Column one = named.get(0);
        Column other = named.get(1);
        boolean plain = named.stream()
                .skip(2)
                .allMatch(third -> one.looksLike(other)
                        && (!third.looksLike(other)
                                || repeatsEither(third, one, other)
                                || (isPair(one, other)
                                        && (!third.name().isSecondUser()
                                                || third.name().style().orElseThrow() == ColumnName.Style.NAME))));
        if (!plain) {
            throw ambiguous("More than two columns name users.", pairs(named));
        }
        return List.of(one, other);
    }

    private List<Column> byValues() {
        refuseMatrix();
        List<Column> candidates = those(Column::couldHoldIds);
        Column one = columns.get(0);
        Column other = columns.get(1);
        if (one.shape() == Shape.EMPTY && one.name().text().isEmpty() && candidates.size() == 2) {
            return candidates;
        } else if (hasNames
                && isRowKey(one)
                && candidates.size() > 2
                && candidates.get(1).looksLike(candidates.get(2))
                && one.values().stream().distinct().count() == one.values().size()) {
            if (candidates.size() == 3 && one.name().isRowNumber()) {
                return candidates.subList(1, 3);
            }
            throw ambiguous("Column " + one.label() + " could number the rows, or hold ids.", pairs(candidates));
        }
        for (Column column : List.of(one, other)) {
            if (!column.couldHoldIds() && (column.shape() != Shape.EMPTY || candidates.size() > 1)) {
                throw ambiguous("Column " + column.label() + " does not look like ids.", pairs(candidates));
            }
        }
        if (hasNames
                && one.name().isRowNumber()
                && !one.name().text().isEmpty()
                && one.rises(1)
                && other.shape() != Shape.EMPTY) {
            throw ambiguous("Column " + one.label() + " numbers the rows.", pairs(candidates));
        }
        List<Column> rest =
                candidates.stream().filter(column -> column.index() > 1).toList();
        if (rest.stream().anyMatch(third -> couldNumberRows(one, other, third))) {
            throw ambiguous("Column " + one.label() + " could number the rows, or hold ids.", pairs(candidates));
        } else if (rest.stream().anyMatch(third -> isBetterMatch(third, one, other))) {
            throw ambiguous("The ids may not be in the first two columns.", pairs(candidates));
        } else if (!hasNames && isAdjacencyList(one, other, rest)) {
            throw ambiguous(
                    "The rows differ in length, so each could list all of a user's friends. If so, export one pair on each row.",
                    List.of(List.of(one, other)));
        }
        return List.of(one, other);
    }

    private boolean couldNumberRows(Column first, Column second, Column third) {
        if (!first.rises(Long.MAX_VALUE)
                || !second.looksLike(third)
                || third.values().size() < rows.size()) {
            return false;
        }
        boolean sameLength = Math.abs(second.meanLength() - third.meanLength()) < 1;
        boolean countsFromOne = first.rises(1) && first.values().get(0).matches("[01]");
        long nextNumbers = rows.stream()
                .filter(row -> row.cell(0).matches("\\d+")
                        && row.cell(1).equals(String.valueOf(Long.parseLong(row.cell(0)) + 1)))
                .count();
        // A chain or a ring with weights counts from one too: 1 2, 2 3, 3 1.
        boolean chain = 3 * nextNumbers >= 2L * rows.size();
        if (countsFromOne
                && sameLength
                && !pairsWithItself(second, third)
                && (pairsWithItself(first, second) || (rows.size() > 2 && !chain && !third.isConstant()))) {
            return true;
        } else if (second.overlap(third) > first.overlap(second)) {
            return sameLength || countsFromOne;
        }
        return sameLength
                && (rows.size() >= MANY_ROWS
                        ? !second.rises(1) && !third.isConstant()
                        : (countsFromOne && first.overlap(second) == 0 && !third.isConstant())
                                || second.meanLength() - first.meanLength() >= 1);
    }

    /** As in {@code 101,Ana,102,Bo}, {@code ana knows bo} and {@code e 1 2}. */
    private boolean isBetterMatch(Column third, Column one, Column other) {
        if (repeatsEither(third, one, other) || one.overlap(other) > 0) {
            return false;
        } else if (!one.looksLike(other)) {
            return third.looksLike(one) || third.looksLike(other);
        }
        return third.shape() != Shape.INTEGER
                && (third.overlap(one) > 0
                        || third.overlap(other) > 0
                        || (third.looksLike(one)
                                && rows.size() > 1
                                && other.isConstant()
                                && !third.isConstant()
                                && !hasNames
                                && other.shape() == Shape.TEXT));
    }

    private boolean isAdjacencyList(Column one, Column other, List<Column> rest) {
        return rows.stream()
                                .map(EdgeFile.Row::filled)
                                .filter(filled -> filled > 1)
                                .distinct()
                                .count()
                        > 1
                && rest.stream().allMatch(other::looksLike)
                && rest.stream()
                        .anyMatch(column -> column.values().size()
                                        < other.values().size()
                                && (column.overlap(one) > 0
                                        || column.overlap(other) > 0
                                        || (rest.size() > 1 && column.shape().isFormal())));
    }

    /** Zeros and ones, with a zero on the diagonal, and perhaps a label before each row. */
    private void refuseMatrix() {
        int width = rows.get(rows.size() - 1).cells().size();
        int labels = width > rows.size()
                        && !Column.of(0, "", rows).values().stream().allMatch(value -> value.matches("[01]"))
                ? 1
                : 0;
        boolean square = width - labels == rows.size() || (width > rows.size() && rows.size() >= MANY_ROWS);
        if (square
                && rows.size() > 2
                && IntStream.range(0, rows.size())
                        .allMatch(at -> rows.get(at).cell(at + labels).matches("0(\\.0+)?")
                                && rows.get(at).cells().stream()
                                        .skip(labels)
                                        .allMatch(cell -> cell.matches("[01](\\.0+)?")))) {
            throw Refusal.badInput(
                    "This looks like an adjacency matrix. Export one pair of ids on each row, or name the columns of ids with --columns.");
        }
    }

    private boolean pairsWithItself(Column one, Column other) {
        return rows.stream().anyMatch(row -> row.cell(one.index()).equals(row.cell(other.index())));
    }

    private boolean repeatsEither(Column third, Column one, Column other) {
        return rows.stream()
                .allMatch(row -> Stream.of("", row.cell(one.index()), row.cell(other.index()))
                        .anyMatch(row.cell(third.index())::equals));
    }

    private static boolean isPair(Column one, Column other) {
        return !one.name().isSecondUser() && other.name().isSecondUser();
    }

    private static boolean isRowKey(Column column) {
        return column.couldHoldIds()
                && (column.name().isRowNumber() || column.name().plain().equals("id"));
    }

    private List<Column> those(Predicate<Column> test) {
        return columns.stream().filter(test).toList();
    }

    /** Every pair, with the likeliest first. */
    private static List<List<Column>> pairs(List<Column> among) {
        List<Column> few = among.stream().limit(2L * CANDIDATES_SHOWN).toList();
        return few.stream()
                .flatMap(one -> few.stream()
                        .filter(other -> other.index() > one.index())
                        .map(other -> List.of(one, other)))
                .sorted(Comparator.comparing((List<Column> pair) -> !pair.get(0).looksLike(pair.get(1)))
                        .thenComparing(pair -> -pair.get(0).overlap(pair.get(1))))
                .toList();
    }

    private Refusal ambiguous(String why, List<List<Column>> candidates) {
        StringBuilder message = new StringBuilder(
                why + " Say which two columns hold the ids with --columns" + (candidates.isEmpty() ? "." : ":"));
        EdgeFile.Row row = rows.get(0);
        for (List<Column> pair : candidates.stream().limit(CANDIDATES_SHOWN).toList()) {
            Column one = pair.get(0);
            Column other = pair.get(1);
            message.append("\n  --columns " + (one.index() + 1) + "," + (other.index() + 1) + "  pairs "
                    + Json.write(row.cell(one.index())) + " with " + Json.write(row.cell(other.index())) + " on line "
                    + row.line()
                    + (hasNames
                            ? " (" + Json.write(one.name().text()) + ", "
                                    + Json.write(other.name().text()) + ")"
                            : ""));
        }
        return Refusal.badInput(message.toString());
    }
}
