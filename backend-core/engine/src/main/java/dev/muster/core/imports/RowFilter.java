package dev.muster.core.imports;

import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rows that {@code --where} chooses. A row must match every column that is named, in any of the values given for it with {@code =},
 * and in none of those given with {@code !=}.
 * Letter case counts only in ids.
 */
final class RowFilter {
    private final Layout layout;
    private final Map<Integer, Set<String>> wanted = new TreeMap<>();
    private final Map<Integer, Set<String>> unwanted = new TreeMap<>();

    RowFilter(Layout layout, List<String> conditions) {
        this.layout = layout;
        for (String condition : conditions) {
            String name = columnOf(condition);
            int column = Layout.column(name, layout.names());
            (condition.charAt(name.length()) == '!' ? unwanted : wanted)
                    .computeIfAbsent(column, any -> new HashSet<>())
                    .add(fold(
                            column,
                            condition.substring(condition.indexOf('=') + 1).strip()));
        }
    }

    static String columnOf(String condition) {
        int equals = condition.indexOf('=');
        int end = equals > 0 && condition.charAt(equals - 1) == '!' ? equals - 1 : equals;
        if (end < 1 || "<>".indexOf(condition.charAt(end - 1)) >= 0) {
            throw Refusal.badInput("--where takes COLUMN=VALUE or COLUMN!=VALUE, such as status=accepted, but is "
                    + Json.write(condition) + ".");
        }
        return condition.substring(0, end);
    }

    boolean takes(EdgeFile.Row row) {
        Predicate<Map.Entry<Integer, Set<String>>> has =
                values -> values.getValue().contains(fold(values.getKey(), row.cell(values.getKey())));
        return wanted.entrySet().stream().allMatch(has)
                && unwanted.entrySet().stream().noneMatch(has);
    }

    Set<Integer> columns() {
        return Stream.concat(wanted.keySet().stream(), unwanted.keySet().stream())
                .collect(Collectors.toSet());
    }

    private String fold(int column, String value) {
        return column == layout.one() || column == layout.other() ? value : value.toLowerCase(Locale.ROOT);
    }
}
