package dev.muster.core.client;

import java.util.Map;

/**
 * A user in a room.
 *
 * @param state what they last set, as Jackson reads a JSON object
 * @param hidden whether the other members are not shown them, as when they are invisible
 */
public record RoomMember(String user, Map<String, Object> state, boolean hidden) {}
