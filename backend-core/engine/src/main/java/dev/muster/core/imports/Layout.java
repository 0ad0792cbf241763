package dev.muster.core.imports;

import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the ids are in an edge list.
 *
 * @param header null if it has none. Anything above the header is a title
 * @param names of the columns, or empty if the header does not line up with them
 * @param one the first id's column, from 0
 * @param idShape what most of the first ids look like
 */
record Layout(char separator, EdgeFile.@Nullable Row header, List<String> names, int one, int other, Shape idShape) {
    static final int SAMPLED_ROWS = 200;

    /** Works out from the first rows whatever the hints leave open. Refuses a file that reads in more than one way. */
    static Layout of(EdgeFile file, LayoutHints hints) {
        char separator = hints.separator() == null ? new Separators(file).find() : hints.separator();
        List<EdgeFile.Row> sample = file.sample(separator, SAMPLED_ROWS);
        EdgeFile.Row header = new Headers(sample, hints).find().orElse(null);
        List<EdgeFile.Row> rows =
                sample.stream().filter(row -> holdsData(row, header)).toList();
        List<String> names = header == null ? List.of() : names(header, rows, separator, hints);
        List<Integer> columns = hints.columns().isEmpty()
                ? new IdColumns(names, rows).find()
                : hints.columns().stream().map(name -> column(name, names)).toList();
        if (columns.size() != 2 || columns.get(0).equals(columns.get(1))) {
            throw Refusal.badInput("--columns takes two different columns, such as 2,3 or user,friend.");
        }
        Column one = Column.of(columns.get(0), "", rows);
        Column other = Column.of(columns.get(1), "", rows);
        Shape idShape = one.shape() == Shape.TEXT || other.shape() == Shape.EMPTY ? other.shape() : one.shape();
        return new Layout(separator, header, names, one.index(), other.index(), idShape);
    }

    /** False for the title, and for the header wherever it is repeated, as in files that were joined. */
    boolean holdsData(EdgeFile.Row row) {
        return holdsData(row, header);
    }

    /** Says what was detected, and which flags override it. */
    String words() {
        return "Columns are parted by " + Separators.plural(separator) + " (--separator). "
                + (header == null
                        ? "There is no header (--header). "
                        : "Line " + header.line() + " is the header (--no-header). ")
                + "The ids are in columns " + label(one) + " and " + label(other) + " (--columns).";
    }

    /** Empty if the column has none. */
    String name(int column) {
        return column < names.size() ? names.get(column) : "";
    }

    String label(int column) {
        return Column.label(column, name(column));
    }

    /** The index of the column that a flag gives by name, or by number from 1. */
    static int column(String name, List<String> names) {
        if (name.strip().matches("[1-9]\\d{0,3}")) {
            return Integer.parseInt(name.strip()) - 1;
        }
        return indexOf(name, new EdgeFile.Row(0, names))
                .orElseThrow(() -> Refusal.badInput("No header has a column called " + Json.write(name)
                        + ". Give its name, or its number from 1."
                        + (names.isEmpty() ? "" : " The header has " + Json.write(names) + ".")));
    }

    /** A name as it is written wins over one that differs in its punctuation. */
    static Optional<Integer> indexOf(String name, EdgeFile.Row header) {
        String plain = new ColumnName(name).plain();
        return Stream.<Predicate<String>>of(
                        name.strip()::equalsIgnoreCase,
                        cell -> !plain.isEmpty() && new ColumnName(cell).plain().equals(plain))
                .flatMap(same -> IntStream.range(0, header.cells().size())
                        .filter(column -> same.test(header.cell(column)))
                        .boxed())
                .findFirst();
    }

    static boolean repeats(EdgeFile.Row row, EdgeFile.Row header) {
        return row.cell(0).equalsIgnoreCase(header.cell(0))
                && IntStream.range(
                                1, Math.max(row.cells().size(), header.cells().size()))
                        .allMatch(column -> row.cell(column).equalsIgnoreCase(header.cell(column)));
    }

    private static boolean holdsData(EdgeFile.Row row, EdgeFile.@Nullable Row header) {
        return header == null || (row.line() > header.line() && !repeats(row, header));
    }

    private static List<String> names(EdgeFile.Row header, List<EdgeFile.Row> rows, char separator, LayoutHints hints) {
        int width = header.cells().size();
        // R's write.table puts a number before each row, and no name above it.
        boolean rowNames = rows.stream().allMatch(row -> row.filled() == width + 1)
                && Column.of(0, "", rows).rises(1);
        if (separator != EdgeFile.SPACES) {
            return rowNames
                    ? Stream.concat(Stream.of(""), header.cells().stream()).toList()
                    : header.cells();
        }
        // Spaces also split a title, and a name of two words.
        boolean wider = !rows.isEmpty() && rows.stream().allMatch(row -> row.filled() < width);
        return (rowNames || wider) && hints.columns().isEmpty() ? List.of() : header.cells();
    }
}
