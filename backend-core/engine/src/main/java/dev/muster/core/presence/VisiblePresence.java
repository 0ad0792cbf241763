package dev.muster.core.presence;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A user's presence as one viewer may see it.
 *
 * @param status the text that the user has put in their profile
 * @param unavailable  true if the state is unknown because the user cannot be read now, and otherwise null
 */
@SchemaName("PresenceEntry")
public record VisiblePresence(
        UserId user,
        ShownState state,
        @Nullable Long revision,
        @Nullable Instant lastSeen,
        @Nullable String status,
        @Nullable Boolean unavailable) {
    /** A {@link State}, or that the viewer may not know it. */
    public enum ShownState implements WireEnum {
        ONLINE,
        AWAY,
        OFFLINE,
        UNKNOWN
    }

    VisiblePresence(
            UserId user,
            ShownState state,
            @Nullable Long revision,
            @Nullable Instant lastSeen,
            @Nullable String status) {
        this(user, state, revision, lastSeen, status, null);
    }

    static VisiblePresence unavailable(UserId user) {
        return new VisiblePresence(user, ShownState.UNKNOWN, null, null, null, true);
    }

    static VisiblePresence unknown(UserId user) {
        return new VisiblePresence(user, ShownState.UNKNOWN, null, null, null);
    }

    /** Whether a person would see no difference. */
    boolean looksLike(VisiblePresence other) {
        return state == other.state && Objects.equals(lastSeen, other.lastSeen) && Objects.equals(status, other.status);
    }
}
