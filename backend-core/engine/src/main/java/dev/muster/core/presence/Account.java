package dev.muster.core.presence;

import dev.muster.core.model.State;
import org.jspecify.annotations.Nullable;

/**
 * What the live store holds as a user's state.
 *
 * @param revision rises with every change of state, and only then
 * @param lastSeen the latest activity when the account last went offline; null while it is online or away
 * @param unsaved whether that last seen has yet to reach the durable store
 * @param unsent whether the event of this revision has yet to reach the receivers
 */
public record Account(State state, long revision, @Nullable Activity lastSeen, boolean unsaved, boolean unsent) {
    /** A user of whom no store knows. */
    public static final Account NEVER_SEEN = new Account(State.OFFLINE, 0, null, false, false);
}
