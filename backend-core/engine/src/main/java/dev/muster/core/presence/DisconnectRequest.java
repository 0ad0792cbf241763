package dev.muster.core.presence;

import dev.muster.core.bus.Topic;
import dev.muster.core.model.NodeId;

/** Tells a node that an operator wants one of its connections closed. */
public record DisconnectRequest(long connection) {
    public static Topic<DisconnectRequest> inbox(NodeId node) {
        return Topic.inbox(node, "removals", DisconnectRequest.class);
    }
}
