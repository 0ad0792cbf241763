package dev.muster.core.rooms;

import dev.muster.core.model.RoomName;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one connection is told of a room. Each flag is true or null.
 *
 * @param members those who have joined or changed their state
 * @param reset {@code members} is everybody
 * @param truncated the room has too many members to list, so only the count is given
 * @param removed the connection is no longer in the room, although it did not leave
 */
@SchemaName("RoomUpdate")
public record RoomUpdate(
        RoomName room,
        List<RoomMember> members,
        List<UserId> left,
        int count,
        @Nullable Boolean reset,
        @Nullable Boolean truncated,
        @Nullable Boolean removed) {
    static RoomUpdate removal(RoomName room, UserId user) {
        return new RoomUpdate(room, List.of(), List.of(user), 0, null, null, true);
    }

    /**
     * What takes a client from one view to the next.
     *
     * @param listed the members that it was last told of
     * @param whole whether to list everybody, and not only the changes
     */
    static RoomUpdate between(RoomName room, List<RoomMember> listed, RoomMembers now, boolean whole) {
        if (now.truncated() != null) {
            return new RoomUpdate(room, List.of(), List.of(), now.count(), null, true, null);
        }
        Map<UserId, RoomMember> gone = new LinkedHashMap<>();
        listed.forEach(member -> gone.put(member.user(), member));
        List<RoomMember> changed = new ArrayList<>();
        for (RoomMember member : now.members()) {
            if (!member.equals(gone.remove(member.user())) || whole) {
                changed.add(member);
            }
        }
        return new RoomUpdate(room, changed, List.copyOf(gone.keySet()), now.count(), whole ? true : null, null, null);
    }
}
