package dev.muster.core.presence;

import dev.muster.core.bus.Topic;
import dev.muster.core.model.NodeId;

/** Tells a node that an operator wants one of its connections closed. */
public record Removal(long connection) {
    public static Topic<Removal> inbox(NodeId node) {
        return Topic.inbox(node, "removals", Removal.class);
    }
}
