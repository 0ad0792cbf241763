package dev.muster.core.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Applies {@code room} pushes, and gives each room as it then stands. */
final class RoomViews {
    private final Map<String, Map<String, RoomMember>> rooms = new HashMap<>();

    Room apply(JsonNode push) {
        Map<String, RoomMember> members =
                rooms.computeIfAbsent(push.path("room").asText(), first -> new TreeMap<>());
        boolean truncated = push.path("truncated").asBoolean();
        if (truncated || push.path("reset").asBoolean()) {
            members.clear();
        }
        ClientJson.elements(push.path("left"), String.class).forEach(members::remove);
        ClientJson.elements(push.path("members"), RoomMember.class)
                .forEach(member -> members.put(member.user(), member));
        return new Room(List.copyOf(members.values()), push.path("count").asInt(), truncated);
    }

    void forget(String room) {
        rooms.remove(room);
    }
}
