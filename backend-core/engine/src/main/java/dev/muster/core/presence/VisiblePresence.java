package dev.muster.core.presence;

import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A user's presence as one viewer may see it. */
public record VisiblePresence(
        UserId user,
        ShownState state,
        @Nullable Long revision,
        @Nullable Instant lastSeen) {
    /** A {@link State}, or that the viewer may not know it. */
    public enum ShownState implements WireEnum {
        ONLINE,
        AWAY,
        OFFLINE,
        UNKNOWN
    }

    static VisiblePresence unknown(UserId user) {
        return new VisiblePresence(user, ShownState.UNKNOWN, null, null);
    }

    /** Whether a person would see no difference. */
    boolean looksLike(VisiblePresence other) {
        return state == other.state && Objects.equals(lastSeen, other.lastSeen);
    }
}
