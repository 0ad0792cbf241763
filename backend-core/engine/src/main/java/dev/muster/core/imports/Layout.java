package dev.muster.core.imports;

import static java.util.stream.Collectors.joining;

import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the ids are in an edge list.
 *
 * @param header null if it has none. Anything above the header is a title
 * @param one the first id's column, from 0
 */
record Layout(char separator, EdgeFile.@Nullable Row header, int one, int other) {
    private static final int SAMPLED_ROWS = 200;
    private static final Map<Character, String> SEPARATORS =
            new TreeMap<>(Map.of(',', "commas", ';', "semicolons", '\t', "tabs"));

    /** Works out from the first rows whatever the hints leave open. */
    static Layout of(EdgeFile file, LayoutHints hints) {
        char separator = hints.separator() == null ? separator(file) : hints.separator();
        List<EdgeFile.Row> rows = file.sample(separator, SAMPLED_ROWS);
        EdgeFile.Row header = new Headers(rows, hints).find().orElse(null);
        List<Integer> columns = hints.columns().isEmpty()
                ? Headers.idColumns(header)
                : hints.columns().stream().map(name -> column(name, header)).toList();
        if (columns.size() != 2 || columns.get(0).equals(columns.get(1))) {
            throw Refusal.badInput("--columns takes two different columns, such as 2,3 or user,friend.");
        }
        return new Layout(separator, header, columns.get(0), columns.get(1));
    }

    /** False for the title, and for the header wherever it is repeated, as in files that were joined. */
    boolean holdsData(EdgeFile.Row row) {
        return header == null || (row.line() > header.line() && !row.cells().equals(header.cells()));
    }

    /** Says what was detected, and which flags override it. */
    String words() {
        String parted = "Columns are parted by "
                + SEPARATORS.getOrDefault(separator, separator == EdgeFile.SPACES ? "spaces" : "" + separator)
                + " (--separator). ";
        return parted
                + (header == null
                        ? "There is no header (--header). "
                        : "Line " + header.line() + " is the header (--no-header). ")
                + "The ids are in columns " + name(one) + " and " + name(other) + " (--columns).";
    }

    private String name(int column) {
        return (column + 1)
                + (header == null || header.cell(column).isEmpty() ? "" : " " + Json.write(header.cell(column)));
    }

    /** An id may hold a space, so spaces are the separator only if no other character splits most of the rows. */
    private static char separator(EdgeFile file) {
        Map<Character, Long> parted = new TreeMap<>();
        SEPARATORS.keySet().forEach(each -> parted.put(each, rowsParted(file, each)));
        long most = Collections.max(parted.values());
        parted.values().removeIf(rows -> rows < most);
        if (most == 0 || 2 * most < rowsParted(file, EdgeFile.SPACES) - Headers.LONGEST_TITLE / 2) {
            return EdgeFile.SPACES;
        } else if (parted.size() > 1) {
            throw Refusal.badInput("The rows could be parted by "
                    + parted.keySet().stream().map(SEPARATORS::get).collect(joining(" or by "))
                    + ". Say which with --separator.");
        }
        return parted.keySet().iterator().next();
    }

    private static long rowsParted(EdgeFile file, char separator) {
        return file.sample(separator, SAMPLED_ROWS).stream()
                .filter(row -> row.filled() > 1)
                .count();
    }

    private static int column(String name, EdgeFile.@Nullable Row header) {
        if (name.matches("[1-9]\\d{0,3}")) {
            return Integer.parseInt(name) - 1;
        }
        List<String> names = header == null ? List.of() : header.cells();
        return IntStream.range(0, names.size())
                .filter(column -> names.get(column).equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> Refusal.badInput("No header has a column called " + Json.write(name)
                        + ". Give its name, or its number from 1."));
    }
}
