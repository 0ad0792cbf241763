package dev.muster.core.threads;

import dev.muster.core.bus.Topic;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * News of a thread for one of its members, other than a message.
 *
 * @param seq of the last message, with {@code UNREAD}; otherwise null
 */
@SchemaName("ThreadNotice")
public record ThreadNotice(
        ThreadId thread, Change change, @Nullable Long seq) {
    public enum Change implements WireEnum {
        ADDED,
        REMOVED,
        /** A large group whose messages are not being pushed to this connection has new ones. */
        UNREAD
    }

    /** A notice on its way to the node that holds these users. */
    record Routed(ThreadNotice notice, List<UserId> users) {
        static Topic<Routed> inbox(NodeId node) {
            return Topic.inbox(node, "thread-notices", Routed.class);
        }
    }
}
