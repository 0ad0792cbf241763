package dev.muster.core.people;

import dev.muster.core.model.SchemaName;
import org.jspecify.annotations.Nullable;

/** What a user shows of themselves. A user who has never set anything has {@link #EMPTY}. */
@SchemaName("Profile")
public record Profile(
        @Nullable String name,
        @Nullable String avatar,
        boolean hideLastSeen,
        boolean invisible,
        @Nullable String status) {
    public static final Profile EMPTY = new Profile(null, null, false, false, null);
}
