package dev.muster.core.auth;

import dev.muster.core.model.UserId;
import java.time.Instant;

/** Who a valid token says that its bearer is. */
public sealed interface Identity {
    /** Someone whose token names a user. */
    sealed interface Bearer extends Identity {
        UserId id();

        /** The start of 1970 for a token that does not say. */
        Instant issued();
    }

    /** A user, who acts only as themselves. */
    record User(UserId id, Instant issued, Instant expires) implements Bearer {}

    /** A user's token that is narrowed to the tracking routes. */
    record Tracker(UserId id, Instant issued) implements Bearer {}

    /** A program or a member of staff, under the name that their token gives. */
    record Staff(Role role, String name) implements Identity {}
}
