package dev.muster.core.client;

import org.jspecify.annotations.Nullable;

/** A profile. In a change to one, null leaves a field as it is, and empty text removes a name or an avatar. */
public record UserProfile(
        @Nullable String name,
        @Nullable String avatar,
        @Nullable Boolean hideLastSeen,
        @Nullable Boolean invisible) {}
