package dev.muster.core.presence;

import dev.muster.core.model.UserId;
import dev.muster.core.people.Profile;
import dev.muster.core.people.Relations;
import org.jspecify.annotations.Nullable;

/** How much of a user's presence a viewer is given. */
public enum Visibility {
    NONE,
    /** The user is invisible, and shows as offline. */
    MASKED,
    WITHOUT_TIMES,
    FULL;

    /** Either {@code profile} or {@code viewersRelations} is null if it could not be read. */
    public static Visibility of(
            UserId viewer,
            UserId user,
            @Nullable Profile profile,
            @Nullable Relations viewersRelations,
            boolean openToAll) {
        if (viewer.equals(user)) {
            return FULL;
        } else if (profile == null
                || viewersRelations == null
                || viewersRelations.blocked().contains(user)
                || !(openToAll || viewersRelations.friends().contains(user))) {
            return NONE;
        }
        return profile.invisible() ? MASKED : profile.hideLastSeen() ? WITHOUT_TIMES : FULL;
    }

    /** Whether what is shown depends on the status at all. */
    boolean needsStatus() {
        return this == WITHOUT_TIMES || this == FULL;
    }

    /** A revision is a timestamp, and would give last seen away. So a viewer who may not see times gets revision 0. */
    public VisiblePresence show(UserId user, @Nullable PresenceStatus status, @Nullable Profile profile) {
        if (this == MASKED) {
            return new VisiblePresence(user, VisiblePresence.ShownState.OFFLINE, 0L, null, null);
        } else if (this == NONE || status == null) {
            return VisiblePresence.unknown(user);
        }
        VisiblePresence.ShownState state =
                VisiblePresence.ShownState.valueOf(status.state().name());
        String text = profile == null ? null : profile.status();
        return this == FULL
                ? new VisiblePresence(user, state, status.revision(), status.lastSeen(), text)
                : new VisiblePresence(user, state, 0L, null, text);
    }
}
