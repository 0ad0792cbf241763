package dev.muster.core.people;

import dev.muster.core.model.UserId;
import java.time.Instant;

/** Who a valid token says that its bearer is. */
public sealed interface Identity {
    /** A user, who acts only as themselves. */
    record User(UserId id, Instant expires) implements Identity {}

    /** A user's token that is narrowed to the tracking routes. */
    record Tracker(UserId id) implements Identity {}

    /** A program or a member of staff, under the name that their token gives. */
    record Staff(Role role, String name) implements Identity {}
}
