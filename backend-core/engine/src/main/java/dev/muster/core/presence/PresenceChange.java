package dev.muster.core.presence;

import dev.muster.core.bus.Topic;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node that watches a user is told when the account has been settled.
 *
 * @param waitedMs how long the sender held it back, which comes off the debounce
 * @param more further changes that travel in the same message. Only a node that can read them is sent any
 */
record PresenceChange(
        UserId user,
        PresenceStatus status,
        @Nullable Long waitedMs,
        @Nullable List<PresenceChange> more) {
    PresenceChange(UserId user, PresenceStatus status) {
        this(user, status, null, null);
    }

    static Topic<PresenceChange> inbox(NodeId node) {
        return Topic.inbox(node, "presence", PresenceChange.class);
    }

    /** This change, and then the others in its message. */
    Stream<PresenceChange> all() {
        return more == null ? Stream.of(this) : Stream.concat(Stream.of(this), more.stream());
    }
}
