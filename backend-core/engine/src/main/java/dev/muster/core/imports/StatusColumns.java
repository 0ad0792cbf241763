package dev.muster.core.imports;

import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Watches the columns beside the ids for signs that some rows are not friendships, such as blocks and open requests. */
final class StatusColumns {
    private static final int VALUES_KEPT = 8;
    private static final int LONGEST_WORD = 40;
    private static final int MAX_COLUMNS = 256;

    private static final String ENDED =
            "blocked|banned|muted|pending|declined|rejected|denied|refused|ignored|deleted|removed"
                    + "|cancell?ed|revoked|expired|unfriended|unfollowed|ended|inactive|archived|suspended";
    private static final String AGREED = "accepted|confirmed|approved|active|mutual|friends?";
    private static final Pattern NEGATIVE = Pattern.compile(
            "\\W*(" + ENDED
                    + "|block|blocks|requested|invited|unconfirmed|foe|enemy|bloquead[oa]|pend[ei]+nte|blockiert|bloqué)([\\W_].*)?");
    private static final Pattern POSITIVE = Pattern.compile(AGREED + "|connected|ok|true|t|yes|y");
    private static final Pattern FALSE = Pattern.compile("0([.,]0+)?|false|f|no|n|0000-00-00.*");

    /** What a column's name says that it holds. */
    private enum Kind {
        STATUS(".*(status|state|estado|statut|stato|zustand)(id|code)?"),
        /** Set on the rows to leave out, as {@code is_blocked} and {@code deleted_at} are. */
        SET_IF_ENDED("(is|has|was|date)?(" + ENDED + "|block)(at|on|by|byid|date|time|flag)?"),
        SET_IF_AGREED(
                "(is|has|was|are|date)?(accepted|confirmed|approved|active)(at|on|date|time|flag)?|(is|are)friends?"),
        /** Signed networks give a foe a negative number. */
        SIGN("sign|weight|rating|trust|value"),
        /** Names and free text, in which a word such as "blocked" means nothing. */
        TEXT(".*(name|note|notes|comment|comments|message|remarks?)"),
        UNNAMED(""),
        OTHER(".*");

        private final Pattern name;

        Kind(String name) {
            this.name = Pattern.compile(name);
        }

        static Kind of(String name) {
            String plain = new ColumnName(name).plain();
            return Arrays.stream(values())
                    .filter(kind -> kind.name.matcher(plain).matches())
                    .findFirst()
                    .orElse(OTHER);
        }
    }

    private final Layout layout;
    private final Set<Integer> chosenBy;
    private final boolean allRows;
    private final List<Tally> tallies = new ArrayList<>();

    /** {@code chosenBy} has the columns that {@code --where} names, about which the user has decided. */
    StatusColumns(Layout layout, Set<Integer> chosenBy, boolean allRows) {
        this.layout = layout;
        this.chosenBy = chosenBy;
        this.allRows = allRows;
    }

    void add(EdgeFile.Row row) {
        int width = allRows
                ? 0
                : Math.min(
                        MAX_COLUMNS, Math.max(row.cells().size(), layout.names().size()));
        for (int column = 0; column < width; column++) {
            if (column == tallies.size()) {
                tallies.add(new Tally(column));
            }
            if (column != layout.one() && column != layout.other() && !chosenBy.contains(column)) {
                tallies.get(column).add(row);
            }
        }
    }

    /** Refuses the file if any column says that a row may not be a friendship. */
    void check() {
        List<String> doubts =
                tallies.stream().filter(Tally::isDoubtful).map(Tally::words).toList();
        if (!doubts.isEmpty()) {
            throw Refusal.badInput("Nothing was imported, because some rows may not be friendships.\n"
                    + String.join("\n", doubts) + "\nOr take every row with --all-rows.");
        }
    }

    /** One column's first few values, each with its count of rows. */
    private final class Tally {
        private final int column;
        private final Kind kind;
        private final Map<String, Long> counts = new LinkedHashMap<>();
        private boolean hasMore;
        private @Nullable String firstNegative;

        Tally(int column) {
            this.column = column;
            kind = Kind.of(layout.name(column));
        }

        void add(EdgeFile.Row row) {
            String value = row.cell(column).toLowerCase(Locale.ROOT);
            if (counts.computeIfPresent(value, (same, rows) -> rows + 1) != null) {
                return;
            } else if (counts.size() < VALUES_KEPT) {
                counts.put(value, 1L);
            } else {
                hasMore = true;
            }
            if (firstNegative == null && isNegative(row.cell(column))) {
                firstNegative = "line " + row.line() + " has " + Json.write(shortened(row.cell(column)));
            }
        }

        boolean isDoubtful() {
            // A status may be a code or in another language, so any mixture is doubtful. A US state is not a status.
            return firstNegative != null
                    || (kind == Kind.STATUS
                            && counts.size() > 1
                            && !counts.keySet().stream().allMatch(POSITIVE.asMatchPredicate())
                            && !(new ColumnName(layout.name(column)).plain().endsWith("state")
                                    && counts.keySet().stream().allMatch(value -> value.matches("([a-z]{2})?"))));
        }

        String words() {
            String name =
                    layout.name(column).matches("[A-Za-z]\\w*") ? layout.name(column) : String.valueOf(column + 1);
            String example = counts.keySet().stream()
                    .filter(value -> value.matches("[\\w.-]*") && !isNegative(value) && !hasMore)
                    .filter(value ->
                            kind != Kind.STATUS || POSITIVE.matcher(value).matches())
                    .findFirst()
                    .orElse("VALUE");
            return "Column " + layout.label(column) + " holds "
                    + counts.entrySet().stream()
                            .map(count -> Json.write(shortened(count.getKey())) + " (" + count.getValue() + ")")
                            .collect(Collectors.joining(", "))
                    + (hasMore ? " and more" : "") + (firstNegative == null ? "" : "; " + firstNegative)
                    + ". Choose the rows with --where " + name + "=" + example + ".";
        }

        private boolean isNegative(String cell) {
            String value = cell.toLowerCase(Locale.ROOT);
            return switch (kind) {
                case SET_IF_ENDED -> !isUnset(cell);
                case SET_IF_AGREED -> isUnset(cell) || isNegativeWord(value);
                case STATUS -> FALSE.matcher(value).matches() || isNegativeWord(value);
                case SIGN -> value.matches("-[\\d.,]+");
                case UNNAMED -> isNegativeWord(value) || (column == 2 && value.matches("-\\d+([.,]0+)?|false|f|no"));
                case OTHER -> isNegativeWord(value);
                case TEXT -> false;
            };
        }
    }

    private static boolean isUnset(String cell) {
        return cell.isEmpty()
                || IdCheck.meansMissing(cell)
                || FALSE.matcher(cell.toLowerCase(Locale.ROOT)).matches();
    }

    private static boolean isNegativeWord(String value) {
        return value.length() > 2
                && value.length() <= LONGEST_WORD
                && !Character.isDigit(value.charAt(0))
                && NEGATIVE.matcher(value).matches();
    }

    private static String shortened(String value) {
        return value.length() > LONGEST_WORD ? value.substring(0, LONGEST_WORD) + "..." : value;
    }
}
