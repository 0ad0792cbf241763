package dev.muster.core.cli;

import static java.util.stream.Collectors.joining;

import dev.muster.core.model.WireEnum;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows of text, lined up under a header. */
final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();

    TextTable(String... header) {
        rows.add(List.of(header));
    }

    /** Text that a user wrote, without the characters that a terminal would act on. */
    static @Nullable String printable(@Nullable String text) {
        return text == null ? null : text.replaceAll("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069]", "?");
    }

    /** A null cell is shown as a dash. */
    void add(@Nullable Object... cells) {
        rows.add(Arrays.stream(cells)
                .map(cell -> cell instanceof WireEnum wireEnum ? wireEnum.word() : Objects.toString(cell, "-"))
                .toList());
    }

    /** Returns a blank line and then the table, or an empty string if there are no rows. */
    @Override
    public String toString() {
        String format = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(joining("  "));
        return rows.size() == 1
                ? ""
                : rows.stream()
                        .map(row -> format.formatted(row.toArray()).stripTrailing())
                        .collect(joining("\n", "\n", "\n"));
    }
}
