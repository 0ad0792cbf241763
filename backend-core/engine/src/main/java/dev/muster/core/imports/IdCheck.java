package dev.muster.core.imports;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads a row's two ids, and refuses a cell that an export has left empty or has mangled. */
record IdCheck(Layout layout, LayoutHints hints) {
    /** How SQL, R, pandas and JavaScript write a missing value. */
    private static final Set<String> MISSING = Set.of(
            "NULL",
            "null",
            "Null",
            "\\N",
            "(null)",
            "<null>",
            "[NULL]",
            "NA",
            "<NA>",
            "N/A",
            "n/a",
            "NaN",
            "None",
            "undefined");

    /** These could be names, so they are wrong only among ids that are not. */
    private static final Pattern WRONG_AMONG_NUMBERS =
            Pattern.compile("(?i)nan|na|nil|none|unknown|missing|-1|(grand |sub)?totals?:?|sum|count");

    private static final Pattern FLOAT = Pattern.compile("-?\\d+\\.0+|-?\\d+,0|-?\\d([.,]\\d+)?[eE]\\+\\d+");
    private static final Pattern SEVERAL_NUMBERS = Pattern.compile("\\d+([,;|'\\u00A0\\u202F] ?\\d+)+");
    private static final Pattern SYNTAX = Pattern.compile(
            "\\p{Punct}+|[\\[{(<][^\\]})>]*|[^\\[{(<]*[\\]})>]|.*[,;:]|[bu]?'.*'|=\".*\"|\\[.*,.*]|\\{.*,.*}");

    static boolean meansMissing(String cell) {
        return MISSING.contains(cell) || cell.equals("nan");
    }

    /** As {@link #ids}, and checks the row. */
    List<UserId> checked(EdgeFile.Row row, boolean couldBeATitle) {
        if (layout.names().stream().filter(name -> !name.isEmpty()).count() > 1
                && layout.separator() != EdgeFile.SPACES
                && row.filled() > layout.names().size()) {
            throw Refusal.badInput(
                    "It has more columns than the header. Put quotes round an id that holds the separator.");
        } else if (row.cells().stream().anyMatch(cell -> cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0)) {
            throw Refusal.badInput("A quote is not closed on this line.");
        }
        for (int column : List.of(layout.one(), layout.other())) {
            String id = row.cell(column);
            if (id.contains("\uFFFD") || id.contains("\0")) {
                throw Refusal.badInput(
                        "It is not UTF-8 text. Save the file as UTF-8. If it is gzip, end its name in .gz.");
            } else if (id.isEmpty()) {
                throw Refusal.badInput("Column " + (column + 1) + " has no id."
                        + (couldBeATitle ? " If this is a title, --skip " + row.line() + " passes over it." : ""));
            } else if (id.startsWith("#") && EdgeFile.FAILED_FORMULA.matcher(id).matches()) {
                throw Refusal.badInput(id + " is a spreadsheet's error, and not an id.");
            }
        }
        return ids(row);
    }

    List<UserId> ids(EdgeFile.Row row) {
        return List.of(new UserId(row.cell(layout.one())), new UserId(row.cell(layout.other())));
    }

    /** Says why one of the row's ids is probably a mistake. */
    Optional<String> doubt(EdgeFile.Row row) {
        if (hints.literalIds()) {
            return Optional.empty();
        }
        String one = row.cell(layout.one());
        String other = row.cell(layout.other());
        if (!Boolean.FALSE.equals(hints.header()) && isColumnName(one) && isColumnName(other)) {
            return Optional.of(Json.write(List.of(one, other))
                    + " looks like a header among the rows. Remove it, or import each table from its own file.");
        }
        return doubt(one).or(() -> doubt(other));
    }

    private Optional<String> doubt(String id) {
        String why;
        if (MISSING.contains(id)) {
            why = "stands for a missing value. Remove the row.";
        } else if (id.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return Optional.empty();
        } else if (layout.idShape().isFormal()
                && WRONG_AMONG_NUMBERS.matcher(id).matches()) {
            why = "is not like the other ids, and may be a missing value or a total. Remove the row.";
        } else if (FLOAT.matcher(id).matches()
                || (layout.idShape() == Shape.INTEGER && id.contains(".") && Shape.DECIMAL.fits(id))) {
            why =
                    "is a floating-point number, which would be a different user from the whole number. Export the column as integers or text.";
        } else if (SEVERAL_NUMBERS.matcher(id).matches()) {
            why = "is a list, or a number with separators. Export one plain id in each cell.";
        } else if (SYNTAX.matcher(id).matches()) {
            why =
                    "has punctuation that looks like part of another format. Export plain ids, or check --separator and --columns.";
        } else {
            return Optional.empty();
        }
        return Optional.of(Json.write(id) + " " + why);
    }

    /** Among ids that are words, {@code user1} is an id. */
    private boolean isColumnName(String cell) {
        return Character.isLetter(cell.charAt(0))
                && (layout.idShape().isFormal()
                        ? !layout.idShape().fits(cell)
                        : cell.chars().noneMatch(Character::isDigit))
                && new ColumnName(cell).style().isPresent();
    }
}
