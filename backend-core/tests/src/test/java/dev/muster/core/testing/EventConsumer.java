package dev.muster.core.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** An app's backend, as the manual describes one: it keeps each user's highest revision, and lists who is online on a resync. Thread-safe. */
public final class EventConsumer {
    private final List<JsonNode> events = new ArrayList<>();
    private final Map<String, JsonNode> users = new TreeMap<>();

    public synchronized void take(JsonNode event) {
        events.add(event);
        if (event.get("type").asText().equals("presence")) {
            keepHighest(event);
        }
    }

    /** Call it before listing, and give the listing to what it returns. */
    public synchronized Consumer<List<JsonNode>> beginResync() {
        Map<String, JsonNode> before = new TreeMap<>(users);
        return listed -> endResync(before, listed);
    }

    public synchronized List<JsonNode> events(String type) {
        return events.stream()
                .filter(event -> event.get("type").asText().equals(type))
                .toList();
    }

    /** Each state that it was sent for a user, by revision and without repeats. */
    public List<String> statesOf(String user) {
        return events("presence").stream()
                .filter(event -> event.get("user").asText().equals(user))
                .distinct()
                .sorted(Comparator.comparingLong(event -> event.get("revision").asLong()))
                .map(event -> event.get("state").asText())
                .toList();
    }

    public synchronized String stateOf(String user) {
        return users.containsKey(user) ? users.get(user).get("state").asText() : "offline";
    }

    private synchronized void endResync(Map<String, JsonNode> before, List<JsonNode> listed) {
        before.forEach((user, known) -> users.replace(
                user,
                known,
                listed.stream()
                        .filter(entry -> entry.get("user").asText().equals(user))
                        .findFirst()
                        .orElse(known.<ObjectNode>deepCopy().put("state", "offline"))));
        listed.forEach(this::keepHighest);
    }

    private void keepHighest(JsonNode entry) {
        users.merge(
                entry.get("user").asText(),
                entry,
                (known, other) ->
                        other.get("revision").asLong() > known.get("revision").asLong() ? other : known);
    }
}
