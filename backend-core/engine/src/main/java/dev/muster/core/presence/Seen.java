package dev.muster.core.presence;

import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.model.Worded;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A user's presence as one viewer may see it. */
public record Seen(
        UserId user,
        As state,
        @Nullable Long revision,
        @Nullable Instant lastSeen) {
    /** A {@link State}, or that the viewer may not know it. */
    public enum As implements Worded {
        ONLINE,
        AWAY,
        OFFLINE,
        UNKNOWN
    }

    static Seen unknown(UserId user) {
        return new Seen(user, As.UNKNOWN, null, null);
    }

    /** Whether a person would see no difference. */
    boolean looksLike(Seen other) {
        return state == other.state && Objects.equals(lastSeen, other.lastSeen);
    }
}
