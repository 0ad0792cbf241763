package dev.muster.core.client;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A direct thread or a group. */
public record ChatThread(
        String thread,
        boolean direct,
        @Nullable String title,
        @Nullable String avatar,
        List<String> members,
        @Nullable String creator,
        Instant createdAt) {}
