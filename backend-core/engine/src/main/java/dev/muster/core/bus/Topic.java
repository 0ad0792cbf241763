package dev.muster.core.bus;

import dev.muster.core.model.NodeId;

/** A channel, and the type of the messages on it. */
public record Topic<T>(String channel, Class<T> type) {
    /** The channel on which one node receives one kind of message. */
    public static <T> Topic<T> inbox(NodeId node, String kind, Class<T> type) {
        return new Topic<>("inbox:" + node + ":" + kind, type);
    }
}
