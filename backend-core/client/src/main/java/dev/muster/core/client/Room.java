package dev.muster.core.client;

import java.util.List;

/**
 * Who is in a room.
 *
 * @param members sorted by id; empty if it is truncated
 * @param truncated whether it has over 200 members, so that only their count is known
 */
public record Room(List<RoomMember> members, int count, boolean truncated) {}
