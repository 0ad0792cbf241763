package dev.muster.core.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first users that a search found, in the order of the text that matched.
 *
 * @param more whether a longer question could find others
 * @param indexing whether users who were stored earlier are still being added to the index, so that some may be missing
 */
@SchemaName("UserMatches")
public record UserMatches(List<Match> matches, boolean more, boolean indexing) {
    @SchemaName("UserMatch")
    public record Match(UserId user, @Nullable String name) {}
}
