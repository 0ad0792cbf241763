package dev.muster.core.imports;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a person has said about a file. What is null or empty is worked out from the file.
 *
 * @param columns those of the two ids, by name or by number from 1
 */
public record LayoutHints(
        @Nullable Character separator, @Nullable Boolean header, List<String> columns, int skippedLines) {
    public static final LayoutHints NONE = new LayoutHints(null, null, List.of(), 0);
}
