package dev.muster.core.threads;

import dev.muster.core.bus.Topic;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.List;

/**
 * What one node tells others about a thread.
 *
 * @param version of the charter under which the messages were committed
 * @param previousAt the time of the message before the first
 * @param messages none in an invitation, which has its users follow the thread's channel
 * @param users those of the receiving node's users who are meant; none on a channel, where every member is
 */
record Delivery(ThreadId thread, long version, Instant previousAt, List<Message> messages, List<UserId> users) {
    static Topic<Delivery> inbox(NodeId node) {
        return Topic.inbox(node, "threads", Delivery.class);
    }

    static Topic<Delivery> channel(ThreadId thread) {
        return new Topic<>("thread:" + thread, Delivery.class);
    }

    Delivery to(List<UserId> some) {
        return new Delivery(thread, version, previousAt, messages, some);
    }
}
