package dev.muster.core.imports;

import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the header among the first rows of an edge list, and refuses if a row could be a header or a friendship. */
record Headers(List<EdgeFile.Row> rows, LayoutHints hints) {
    static final int LONGEST_TITLE = 10;

    Optional<EdgeFile.Row> find() {
        Optional<EdgeFile.Row> first =
                rows.stream().filter(row -> row.filled() > 1).findFirst();
        if (hints.header() != null) {
            return hints.header() ? first : Optional.empty();
        }
        for (int at = 0; at < Math.min(rows.size(), LONGEST_TITLE + 1); at++) {
            EdgeFile.Row row = rows.get(at);
            List<EdgeFile.Row> below = below(row);
            List<EdgeFile.Row> above = rows.subList(0, at);
            if (namesColumns(row, above, below)) {
                if (isNumberedLikeItsIds(row, below)) {
                    throw ambiguous(row);
                }
                return Optional.of(unlessAmongData(
                        row,
                        above.stream()
                                .filter(title -> looksLikeData(title, below))
                                .toList()));
            } else if (isWordsAboveIds(row, below) || isIndexHeader(row, below)) {
                return Optional.of(unlessAmongData(row, above));
            } else if (isNumeric(row)) {
                break;
            }
        }
        return first.filter(this::isHeaderByItsOtherColumns);
    }

    static Refusal ambiguous(EdgeFile.Row row) {
        return Refusal.badInput("Line " + row.line() + " could be a header or a friendship: "
                + Json.write(row.cells().stream().limit(4).toList()) + ". Say which with --header or --no-header.");
    }

    private boolean namesColumns(EdgeFile.Row row, List<EdgeFile.Row> above, List<EdgeFile.Row> below) {
        List<String> given = Stream.concat(
                        hints.columns().stream(), hints.where().stream().map(RowFilter::columnOf))
                .filter(name -> !Shape.INTEGER.fits(name.strip()))
                .toList();
        if (!given.isEmpty()
                && given.stream().allMatch(name -> Layout.indexOf(name, row).isPresent())) {
            return true;
        }
        List<Integer> columns = usual(row);
        // Guards against taking ids for a header: user1,user2 above user3,user4 is data, and so is a,b above other
        // single letters.
        boolean lettersAboveWords = (row.cell(0) + "," + row.cell(1)).matches("(?i)a,b|u,v")
                && below.stream().allMatch(other -> other.cell(0).length() > 1 || isNumeric(other));
        return lettersAboveWords
                || (columns.size() > 1
                        && Stream.concat(above.stream(), below.stream())
                                .noneMatch(other -> columns.stream()
                                        .anyMatch(column -> hasDigit(row.cell(column))
                                                && stem(other.cell(column)).equals(stem(row.cell(column)))))
                        && columns.stream()
                                .noneMatch(column -> below.stream()
                                        .anyMatch(other -> columns.stream()
                                                .map(other::cell)
                                                .anyMatch(row.cell(column)::equals)))
                        && 2
                                        * below.stream()
                                                .filter(other -> usual(other).stream()
                                                                .filter(column -> !hasDigit(other.cell(column)))
                                                                .count()
                                                        > 1)
                                                .count()
                                <= below.size());
    }

    /** As {@code x1,x2} above {@code y1,y2}. {@code user1,user2} is too usual a header to doubt. */
    private boolean isNumberedLikeItsIds(EdgeFile.Row row, List<EdgeFile.Row> below) {
        return hints.columns().isEmpty()
                && !stem(row.cell(0)).matches("(user|node|vertex|person|friend|member|account|contact|uid)?(id|name)?")
                && !below.isEmpty()
                && Stream.of(row, below.get(0))
                        .flatMap(each -> each.cells().stream().limit(2))
                        .allMatch(cell -> cell.matches("\\p{L}+[_-]?\\d+"));
    }

    /** Words above numbers, UUIDs or email addresses. */
    private static boolean isWordsAboveIds(EdgeFile.Row row, List<EdgeFile.Row> below) {
        return !below.isEmpty()
                && isFormal(below.get(0))
                && 2 * below.stream().filter(Headers::isFormal).count() > below.size()
                && row.cells().stream()
                        .limit(2)
                        .noneMatch(cell -> Shape.of(cell).isFormal())
                && (isNumeric(below.get(0)) || !recurs(row, below));
    }

    /** pandas and R leave the first name empty, above the rows' labels. pandas may number the other columns: {@code ,0,1}. */
    private static boolean isIndexHeader(EdgeFile.Row row, List<EdgeFile.Row> below) {
        Column index = Column.of(0, "", below);
        boolean wordsAboveValues =
                row.cells().stream().noneMatch(cell -> Shape.of(cell).isFormal())
                        && Column.of(1, "", below).shape().isFormal();
        boolean numbered = row.cell(1).equals("0") && row.cell(2).equals("1");
        return row.cell(0).isEmpty()
                && row.filled() > 1
                && index.values().size() == below.size()
                && (wordsAboveValues
                        || (index.rises(Long.MAX_VALUE)
                                && (numbered || !Shape.of(row.cell(1)).isFormal())));
    }

    /** For a first row whose first two cells could be ids. */
    private boolean isHeaderByItsOtherColumns(EdgeFile.Row row) {
        List<EdgeFile.Row> below = below(row);
        if (below.isEmpty()
                || row.cells().stream().anyMatch(cell -> Shape.of(cell).isFormal())) {
            return false;
        }
        List<Column> columns = IntStream.range(0, row.cells().size())
                .mapToObj(index -> Column.of(index, row.cell(index), below))
                .filter(column ->
                        !column.name().text().isEmpty() && !column.values().isEmpty())
                .toList();
        boolean wordAboveValues = columns.stream()
                .anyMatch(column -> column.shape().isFormal()
                        && column.isUniform()
                        && !IdCheck.meansMissing(column.name().text()));
        boolean named = columns.stream()
                .map(Column::name)
                .anyMatch(name -> name.isAttribute() || (isUsual(name) && !hasDigit(name.text())));
        boolean recurs = recurs(row, below);
        if (wordAboveValues && columns.size() > 2 && (named || (below.size() > 1 && !recurs))) {
            return true;
        } else if ((wordAboveValues && below.size() > 1)
                || (!recurs
                        && (isSpeltDifferently(row, below)
                                || (named && columns.stream().noneMatch(Headers::hasValuesLikeItsName))))) {
            throw ambiguous(row);
        }
        return false;
    }

    /** Whether both cells have capitals and no id has, or every id has a digit and neither cell has. */
    private static boolean isSpeltDifferently(EdgeFile.Row row, List<EdgeFile.Row> below) {
        List<String> ids =
                below.stream().flatMap(other -> other.cells().stream().limit(2)).toList();
        return below.size() > 1
                && Stream.of(".*\\p{Lu}.*", "\\D*")
                        .anyMatch(spelling -> row.cell(0).matches(spelling)
                                && row.cell(1).matches(spelling)
                                && ids.stream().noneMatch(id -> id.matches(spelling)));
    }

    private static boolean hasValuesLikeItsName(Column column) {
        return column.values().stream().anyMatch(value -> isUsual(new ColumnName(value)) && column.index() < 2);
    }

    private static EdgeFile.Row unlessAmongData(EdgeFile.Row header, List<EdgeFile.Row> above) {
        if (above.stream().anyMatch(row -> row.filled() > 1 && row.filled() == header.filled())) {
            throw Refusal.badInput("The lines down to " + header.line()
                    + " could be a title and a header, or friendships. Say which with --skip " + header.line()
                    + " or --no-header.");
        }
        return header;
    }

    private List<EdgeFile.Row> below(EdgeFile.Row row) {
        return rows.stream()
                .filter(other -> other.line() > row.line() && !Layout.repeats(other, row))
                .toList();
    }

    private static boolean looksLikeData(EdgeFile.Row row, List<EdgeFile.Row> below) {
        return below.isEmpty()
                || recurs(row, below)
                || IntStream.range(0, row.cells().size())
                        .allMatch(column -> Shape.of(row.cell(column))
                                == Shape.of(below.get(0).cell(column)));
    }

    /** Whether either of the row's first two cells is an id further down. */
    private static boolean recurs(EdgeFile.Row row, List<EdgeFile.Row> below) {
        List<String> ids =
                row.cells().stream().limit(2).filter(cell -> !cell.isEmpty()).toList();
        return below.stream().anyMatch(other -> ids.contains(other.cell(0)) || ids.contains(other.cell(1)));
    }

    private static boolean isNumeric(EdgeFile.Row row) {
        return Shape.INTEGER.fits(row.cell(0)) && Shape.INTEGER.fits(row.cell(1));
    }

    private static boolean isFormal(EdgeFile.Row row) {
        return Shape.of(row.cell(0)).isFormal() && Shape.of(row.cell(1)).isFormal();
    }

    private static List<Integer> usual(EdgeFile.Row row) {
        return IntStream.range(0, row.cells().size())
                .filter(column -> isUsual(new ColumnName(row.cell(column))))
                .boxed()
                .toList();
    }

    private static boolean isUsual(ColumnName name) {
        return name.style().isPresent()
                || name.isId()
                || name.isNumbered()
                || name.plain().equals("id");
    }

    private static boolean hasDigit(String cell) {
        return cell.chars().anyMatch(Character::isDigit);
    }

    private static String stem(String cell) {
        return new ColumnName(cell).plain().replaceFirst("\\d+$", "");
    }
}
