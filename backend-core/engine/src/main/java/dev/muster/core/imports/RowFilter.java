package dev.muster.core.imports;

import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The rows that {@code --where} chooses. A row must match every column that is named, in any of the values given for it.
 * Letter case counts only in ids.
 */
final class RowFilter {
    private final Layout layout;
    private final Map<Integer, Set<String>> wanted = new TreeMap<>();

    RowFilter(Layout layout, List<String> conditions) {
        this.layout = layout;
        for (String condition : conditions) {
            String name = columnOf(condition);
            int column = Layout.column(name, layout.names());
            wanted.computeIfAbsent(column, any -> new HashSet<>())
                    .add(fold(column, condition.substring(name.length() + 1).strip()));
        }
    }

    static String columnOf(String condition) {
        int equals = condition.indexOf('=');
        if (equals < 1 || "!<>".indexOf(condition.charAt(equals - 1)) >= 0) {
            throw Refusal.badInput(
                    "--where takes COLUMN=VALUE, such as status=accepted, but is " + Json.write(condition) + ".");
        }
        return condition.substring(0, equals);
    }

    boolean takes(EdgeFile.Row row) {
        for (Map.Entry<Integer, Set<String>> condition : wanted.entrySet()) {
            if (!condition.getValue().contains(fold(condition.getKey(), row.cell(condition.getKey())))) {
                return false;
            }
        }
        return true;
    }

    Set<Integer> columns() {
        return wanted.keySet();
    }

    private String fold(int column, String value) {
        return column == layout.one() || column == layout.other() ? value : value.toLowerCase(Locale.ROOT);
    }
}
