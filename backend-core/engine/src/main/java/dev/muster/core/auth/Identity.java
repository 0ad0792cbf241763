package dev.muster.core.auth;

import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.List;

/** Who the holder of a valid token is. */
public sealed interface Identity {
    /** Someone whose token names a user. */
    sealed interface Bearer extends Identity {
        UserId id();

        /** The token's {@code iat}, or the start of 1970 if it has none. */
        Instant issued();
    }

    /**
     * A user, who acts only as themselves.
     *
     * @param rooms the names, or prefixes that end in {@code *}, of those that they may join
     * @param follow the riders whom they may follow
     */
    record User(UserId id, Instant issued, Instant expires, List<String> rooms, List<String> follow) implements Bearer {
        public User(UserId id, Instant issued, Instant expires) {
            this(id, issued, expires, List.of(), List.of());
        }
    }

    /** A user whose token is good only for the endpoints under {@code /v1/track}. */
    record Tracker(UserId id, Instant issued) implements Bearer {}

    /** A program or a member of staff, under the name that their token gives. */
    record Staff(Role role, String name) implements Identity {}
}
