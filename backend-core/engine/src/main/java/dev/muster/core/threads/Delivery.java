package dev.muster.core.threads;

import dev.muster.core.bus.Topic;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.List;

/**
 * Messages on their way from the node that committed them to the nodes that hold the thread's members.
 *
 * @param version of the {@link ThreadInfo} under which the messages were committed
 * @param previousAt the time of the message before the first
 * @param messages empty in an invitation, which tells its users to follow the thread's channel
 * @param users the members on the receiving node; empty on a thread's channel, where it is for every member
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
