package dev.muster.core.imports;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a person has said about a file. What is null or empty is worked out from the file.
 *
 * @param columns those of the two ids, by name or by number from 1
 * @param where conditions of the form {@code COLUMN=VALUE}, which choose the rows
 * @param allRows whether to take a row whatever its other columns say
 * @param literalIds whether to take ids that look like an export's mistakes, such as {@code NULL}
 */
public record LayoutHints(
        @Nullable Character separator,
        @Nullable Boolean header,
        List<String> columns,
        int skippedLines,
        List<String> where,
        boolean allRows,
        boolean literalIds) {}
