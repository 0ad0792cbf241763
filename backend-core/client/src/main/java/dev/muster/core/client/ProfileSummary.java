package dev.muster.core.client;

import org.jspecify.annotations.Nullable;

/** What a user's friends, and the members of their threads, are shown of their profile. */
public record ProfileSummary(
        String user, @Nullable String name, @Nullable String avatar) {}
