package dev.muster.core.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a walk over a changing collection. An item that is there for the whole walk appears at least once; a page
 * may be empty though more follow.
 *
 * @param next the cursor of the following page, or null after the last
 */
public record Page<T>(List<T> items, @Nullable String next) {
    /** The cursor of the first page. */
    public static final String START = "0";
}
