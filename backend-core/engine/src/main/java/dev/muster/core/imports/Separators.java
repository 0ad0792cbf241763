package dev.muster.core.imports;

import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds what separates the columns of an edge list. */
final class Separators {
    private static final Map<Character, String> NAMES =
            Map.of(',', "comma", ';', "semicolon", '\t', "tab", '|', "pipe", EdgeFile.SPACES, "space");
    private static final List<Character> USUAL = List.of('\t', ',', ';');

    private final EdgeFile file;
    private final Map<Character, List<EdgeFile.Row>> splitRows = new HashMap<>();

    Separators(EdgeFile file) {
        this.file = file;
    }

    /** Such as "commas". */
    static String plural(char separator) {
        return NAMES.containsKey(separator) ? NAMES.get(separator) + "s" : String.valueOf(separator);
    }

    /** An id may hold a space or a pipe, so those are the separator only if no other character splits most rows. */
    char find() {
        List<EdgeFile.Row> spaced = split(EdgeFile.SPACES);
        if (mostly(spaced, Separators::hasAttributes)) {
            return mostly(split('\t'), Separators::hasAttributes) ? '\t' : EdgeFile.SPACES;
        }
        int most = USUAL.stream().mapToInt(each -> split(each).size()).max().orElseThrow();
        if (most == 0
                || 2 * most < spaced.size() - Headers.LONGEST_TITLE / 2
                || most < spaced.stream().filter(Separators::startsWithNumbers).count()) {
            return isPiped() ? '|' : EdgeFile.SPACES;
        }
        List<Character> best =
                USUAL.stream().filter(each -> split(each).size() == most).toList();
        if (best.size() > 1) {
            throw ambiguous(best);
        } else if (couldBeInANote(best.get(0))) {
            throw ambiguous(List.of(best.get(0), EdgeFile.SPACES));
        }
        return best.get(0);
    }

    /** NetworkX writes each edge's attributes after it, as a dictionary with commas of its own. */
    private static boolean hasAttributes(EdgeFile.Row row) {
        return row.cell(2).startsWith("{") && !(row.cell(0) + row.cell(1)).matches(".*[,;].*");
    }

    private static boolean startsWithNumbers(EdgeFile.Row row) {
        return Shape.INTEGER.fits(row.cell(0)) && Shape.INTEGER.fits(row.cell(1));
    }

    /** Ids such as {@code auth0|17} have a pipe on both sides of the real separator. */
    private boolean isPiped() {
        List<EdgeFile.Row> spaced = split(EdgeFile.SPACES);
        return 2 * split('|').size() > spaced.size()
                && !mostly(
                        spaced,
                        row -> startsWithNumbers(row)
                                || (row.cell(0).matches(".+\\|.+")
                                        && row.cell(1).matches(".+\\|.+")));
    }

    /** Whether the rows read as well as two ids and a note, with the separator inside the note: {@code 1 2 0,5}. */
    private boolean couldBeInANote(char separator) {
        List<EdgeFile.Row> rows = split(separator);
        if (mostly(
                rows,
                row -> words(row.cell(0)) != words(row.cell(1))
                        && Stream.of(row.cell(0), row.cell(1)).anyMatch(cell -> cell.matches("\\d+ +\\d+( .*)?")))) {
            return true;
        }
        return rows.stream().allMatch(row -> words(row.cell(0)) > 2)
                && overlap(rows) == 0
                && overlap(split(EdgeFile.SPACES)) > 0;
    }

    private Refusal ambiguous(List<Character> candidates) {
        StringBuilder message = new StringBuilder("The columns could be separated in more than one way. Say which:");
        for (char separator : candidates) {
            List<EdgeFile.Row> rows = split(separator);
            message.append("\n  --separator ").append(NAMES.get(separator));
            if (!rows.isEmpty()) {
                EdgeFile.Row row = rows.get(rows.size() / 2);
                message.append("  reads line " + row.line() + " as "
                        + Json.write(row.cells().stream().limit(4).toList()));
            }
        }
        return Refusal.badInput(message.toString());
    }

    /** Those of the first rows that this separator splits. */
    private List<EdgeFile.Row> split(char separator) {
        return splitRows.computeIfAbsent(
                separator,
                each -> file.sample(each, Layout.SAMPLED_ROWS).stream()
                        .filter(row -> row.filled() > 1)
                        .toList());
    }

    private static boolean mostly(List<EdgeFile.Row> rows, Predicate<EdgeFile.Row> test) {
        return 2 * rows.stream().filter(test).count() > rows.size();
    }

    private static double overlap(List<EdgeFile.Row> rows) {
        return Column.of(0, "", rows).overlap(Column.of(1, "", rows));
    }

    private static int words(String cell) {
        return cell.split(" +", -1).length;
    }
}
