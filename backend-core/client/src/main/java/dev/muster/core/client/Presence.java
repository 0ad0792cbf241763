package dev.muster.core.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A user's presence, as the caller may see it.
 *
 * @param state {@code online}, {@code away}, {@code offline}, or {@code unknown} if the caller may not know
 * @param revision rises with each change; 0 if the caller may not see when the user was last active
 * @param lastSeen null unless the user is offline and does not hide it
 */
public record Presence(
        String user, String state, long revision, @Nullable Instant lastSeen) {}
