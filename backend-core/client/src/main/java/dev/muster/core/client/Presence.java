package dev.muster.core.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A user's presence, as the caller may see it.
 *
 * @param state {@code online}, {@code away}, {@code offline}, or {@code unknown} if the caller may not know
 * @param revision rises with each change; 0 if the caller may not see when the user was last active
 * @param lastSeen null unless the user is offline and does not hide it
 * @param status the text in the user's profile, if they have one and the caller may see them
 */
public record Presence(
        String user,
        String state,
        long revision,
        @Nullable Instant lastSeen,
        @Nullable String status) {
    /** With no status. */
    public Presence(String user, String state, long revision, @Nullable Instant lastSeen) {
        this(user, state, revision, lastSeen, null);
    }
}
