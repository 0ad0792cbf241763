package dev.muster.core.rooms;

import dev.muster.core.bus.Topic;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Digests;
import java.util.List;

/**
 * What one host tells the others about its own members of a room.
 *
 * @param number rises with each announcement of that host
 * @param follows the number of the announcement whose members this one changes, or 0 if it lists them all
 * @param asks whether every other host is to list all of its members
 * @param sinceMicros when the first change in it was made; 0 if it only repeats
 */
record Announcement(
        Host host, long number, long follows, List<Member> members, List<UserId> left, boolean asks, long sinceMicros) {
    /** One worker of one node. */
    record Host(NodeId node, int worker) {}

    /**
     * One user on one host.
     *
     * @param state as text, so that its depth does not add to the message's
     * @param changedMicros of a user's devices, the one that changed its state last speaks for them
     */
    record Member(UserId user, String state, long changedMicros, boolean hidden) {}

    /** A digest keeps whatever a name holds, such as a hash tag, out of the channel's. */
    static Topic<Announcement> channel(RoomName room) {
        return new Topic<>("room:" + Digests.key(room), Announcement.class);
    }

    boolean listsAll() {
        return follows == 0;
    }
}
