package dev.muster.core.rooms;

import dev.muster.core.model.SchemaName;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A room as somebody sees it.
 *
 * @param members sorted by id; empty if it is truncated
 * @param truncated true if the room has too many members to list, and otherwise null
 */
@SchemaName("Room")
public record RoomMembers(
        List<RoomMember> members, int count, @Nullable Boolean truncated) {
    public static final int MAX_LISTED = 200;

    static RoomMembers of(Collection<RoomMember> members) {
        return members.size() > MAX_LISTED
                ? counted(members.size())
                : new RoomMembers(
                        members.stream()
                                .sorted(Comparator.comparing(RoomMember::user))
                                .toList(),
                        members.size(),
                        null);
    }

    static RoomMembers counted(int count) {
        return new RoomMembers(List.of(), count, true);
    }
}
