package dev.muster.core.presence;

import dev.muster.core.bus.Topic;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;

/** What a node that watches a user is told when the account has been settled. */
record PresenceChange(UserId user, PresenceStatus status) {
    static Topic<PresenceChange> inbox(NodeId node) {
        return Topic.inbox(node, "presence", PresenceChange.class);
    }
}
