package dev.muster.core.rooms;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import org.jspecify.annotations.Nullable;

/**
 * A user in a room, however many of their devices are there.
 *
 * @param hidden true if the other members are not shown this one, and otherwise null
 */
@SchemaName("RoomMember")
public record RoomMember(
        UserId user, MemberState state, @Nullable Boolean hidden) {}
