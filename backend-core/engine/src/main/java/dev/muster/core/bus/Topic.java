package dev.muster.core.bus;

import dev.muster.core.model.NodeId;

/**
 * A channel, and the type of the messages on it.
 *
 * @param redundant whether its messages are {@linkplain Bus#publishRedundantly published redundantly}
 */
public record Topic<T>(String channel, Class<T> type, boolean redundant) {
    public Topic(String channel, Class<T> type) {
        this(channel, type, false);
    }

    /** The same channel, for a rare message on which somebody's privacy depends. */
    public Topic<T> redundantly() {
        return new Topic<>(channel, type, true);
    }

    /** The channel on which one node receives one kind of message. */
    public static <T> Topic<T> inbox(NodeId node, String kind, Class<T> type) {
        return new Topic<>("inbox:" + node + ":" + kind, type);
    }
}
