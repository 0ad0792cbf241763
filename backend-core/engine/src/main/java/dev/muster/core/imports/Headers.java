package dev.muster.core.imports;

import dev.muster.core.model.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the header among the first rows of an edge list. */
record Headers(List<EdgeFile.Row> rows, LayoutHints hints) {
    static final int LONGEST_TITLE = 10;

    private static final Pattern NUMBER = Pattern.compile("-?\\d+");
    private static final Pattern USUAL_NAME = Pattern.compile(
            "(user|friend|source|src|target|dst|dest|destination|from|to|node|vertex|person|member|account|contact|follower|followee|following|other|uid)"
                    + "(user|node)?(id|name)?[12ab]?(id)?|id[12ab]");

    Optional<EdgeFile.Row> find() {
        if (hints.header() != null) {
            return rows.stream()
                    .filter(row -> hints.header() && row.filled() > 1)
                    .findFirst();
        }
        for (int at = 0; at < Math.min(rows.size(), LONGEST_TITLE + 1); at++) {
            EdgeFile.Row row = rows.get(at);
            List<EdgeFile.Row> below = rows.subList(at + 1, rows.size()).stream()
                    .filter(other -> !other.cells().equals(row.cells()))
                    .toList();
            if (namesColumns(row, below)) {
                return Optional.of(row);
            } else if (isWordsAboveNumbers(row, below)) {
                return Optional.of(unlessAmongData(row, rows.subList(0, at)));
            } else if (isNumeric(row)) {
                break;
            }
        }
        return Optional.empty();
    }

    /** The first two with usual names, or else the first two. */
    static List<Integer> idColumns(EdgeFile.@Nullable Row header) {
        List<Integer> named = header == null ? List.of() : usual(header);
        return named.size() < 2 ? List.of(0, 1) : named.subList(0, 2);
    }

    private boolean namesColumns(EdgeFile.Row row, List<EdgeFile.Row> below) {
        List<String> names = hints.columns().stream()
                .filter(name -> !NUMBER.matcher(name).matches())
                .toList();
        if (!names.isEmpty()) {
            return names.stream().allMatch(name -> row.cells().stream().anyMatch(name.strip()::equalsIgnoreCase));
        }
        List<Integer> columns = usual(row);
        // Guards against taking ids for a header: {@code user1,user2} above {@code user3,user4} is data, and so is
        // {@code a,b} above other single letters.
        boolean lettersAboveWords = row.cell(0).equalsIgnoreCase("a")
                && row.cell(1).equalsIgnoreCase("b")
                && below.stream().allMatch(other -> other.cell(0).length() > 1 || isNumeric(other));
        return lettersAboveWords
                || (columns.size() > 1
                        && below.stream()
                                .noneMatch(other -> columns.stream()
                                        .anyMatch(column ->
                                                stem(other.cell(column)).equals(stem(row.cell(column))))));
    }

    private static boolean isWordsAboveNumbers(EdgeFile.Row row, List<EdgeFile.Row> below) {
        return !below.isEmpty()
                && isNumeric(below.get(0))
                && 2 * below.stream().filter(Headers::isNumeric).count() > below.size()
                && row.cells().stream().limit(2).noneMatch(NUMBER.asMatchPredicate());
    }

    private static EdgeFile.Row unlessAmongData(EdgeFile.Row header, List<EdgeFile.Row> above) {
        if (above.stream().anyMatch(row -> row.filled() > 1 && row.filled() == header.filled())) {
            throw Refusal.badInput("The lines down to " + header.line()
                    + " could be a title and a header, or friendships. Say which with --skip " + header.line()
                    + " or --no-header.");
        }
        return header;
    }

    private static boolean isNumeric(EdgeFile.Row row) {
        return NUMBER.matcher(row.cell(0)).matches()
                && NUMBER.matcher(row.cell(1)).matches();
    }

    private static List<Integer> usual(EdgeFile.Row row) {
        return IntStream.range(0, row.cells().size())
                .filter(column -> USUAL_NAME.matcher(plain(row.cell(column))).matches())
                .boxed()
                .toList();
    }

    private static String stem(String cell) {
        return plain(cell).replaceFirst("\\d+$", "");
    }

    private static String plain(String cell) {
        return cell.toLowerCase(Locale.ROOT).replaceAll("[\\s_-]", "");
    }
}
