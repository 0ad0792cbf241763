package dev.muster.core.client;

import org.jspecify.annotations.Nullable;

/** A profile. In a change to one, null leaves a field as it is, and empty text removes a name, an avatar or a status. */
public record UserProfile(
        @Nullable String name,
        @Nullable String avatar,
        @Nullable Boolean hideLastSeen,
        @Nullable Boolean invisible,
        @Nullable String status) {
    /** With no status, or no change to it. */
    public UserProfile(
            @Nullable String name,
            @Nullable String avatar,
            @Nullable Boolean hideLastSeen,
            @Nullable Boolean invisible) {
        this(name, avatar, hideLastSeen, invisible, null);
    }
}
