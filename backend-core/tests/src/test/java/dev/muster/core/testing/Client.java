package dev.muster.core.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.muster.core.model.Position;
import dev.muster.core.sim.ClientSocket;
import dev.muster.core.text.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A device that records every frame, and applies pushes to its own state as an app would. Thread-safe. */
public final class Client implements ClientSocket.Listener {
    private final List<JsonNode> frames = new ArrayList<>();
    private final Map<String, List<JsonNode>> presence = new TreeMap<>();
    private final Map<String, JsonNode> nearby = new TreeMap<>();
    private final Map<String, List<Long>> pushNanos = new HashMap<>();
    private final Map<String, Map<String, JsonNode>> rooms = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private final ClientSocket socket;
    private int closeCode;
    private String closeReason = "";

    public Client(ClientSocket.Dialer dialer) {
        socket = dialer.dial(this);
    }

    /**
     * Returns JSON from a template that uses apostrophes for quotes. Each {@code %s} is replaced by a value, encoded as
     * JSON.
     */
    public static String json(String template, Object... values) {
        return template.replace('\'', '"')
                .formatted(Arrays.stream(values).map(Json::write).toArray());
    }

    public static JsonNode tree(String template, Object... values) {
        return Json.read(json(template, values), JsonNode.class);
    }

    public Client send(String template, Object... values) {
        socket.send(json(template, values));
        return this;
    }

    public Client hello(String token, String device) {
        return send("{'type':'hello','token':%s,'device':%s}", token, device);
    }

    public Client watch(String... users) {
        return send("{'type':'watch','users':%s}", List.of(users));
    }

    public Client become(String state) {
        return send("{'type':'heartbeat','state':%s}", state);
    }

    public Client share(String precision) {
        return send("{'type':'sharing','enabled':true,'precision':%s}", precision);
    }

    public Client at(double latitude, double longitude) {
        return send("{'type':'location','latitude':%s,'longitude':%s}", latitude, longitude);
    }

    public Client at(Position position) {
        return at(position.latitude(), position.longitude());
    }

    /** Sends a message, using {@code clientId} as the frame's id too. */
    public Client say(String thread, String clientId, String text) {
        return send("{'type':'send','id':%s,'thread':%s,'clientId':%s,'text':%s}", clientId, thread, clientId, text);
    }

    /** {@code state} is written as for {@link #json}. */
    public Client join(String room, String state) {
        return send("{'type':'join','room':%s,'state':" + state + "}", room);
    }

    /** Forgets the room's members, as an app does. */
    public Client leave(String room) {
        synchronized (this) {
            rooms.remove(room);
            counts.remove(room);
        }

        return send("{'type':'leave','room':%s}", room);
    }

    /** Returns each member's state, as the pushes add up to. */
    public synchronized Map<String, JsonNode> membersOf(String room) {
        return new TreeMap<>(rooms.getOrDefault(room, Map.of()));
    }

    public synchronized int countOf(String room) {
        return counts.getOrDefault(room, 0);
    }

    /** Returns the sequence numbers of the messages pushed for a thread, in order of arrival. */
    public List<Long> seqsIn(String thread) {
        return frames("message").stream()
                .filter(message -> message.get("thread").asText().equals(thread))
                .map(message -> message.get("seq").asLong())
                .toList();
    }

    public ClientSocket socket() {
        return socket;
    }

    public synchronized List<JsonNode> frames() {
        return List.copyOf(frames);
    }

    public synchronized List<JsonNode> frames(String type) {
        return frames.stream()
                .filter(frame -> frame.get("type").asText().equals(type))
                .toList();
    }

    /** Every {@code ok} and {@code error}, in order. */
    public synchronized List<JsonNode> answers() {
        return frames.stream()
                .filter(frame -> frame.get("type").asText().matches("ok|error"))
                .toList();
    }

    public JsonNode lastAnswer() {
        List<JsonNode> answers = answers();
        return answers.get(answers.size() - 1);
    }

    public boolean isWelcomed() {
        return !frames("welcome").isEmpty();
    }

    /** Returns every state that was pushed for a user, in order. */
    public synchronized List<String> statesOf(String user) {
        return presence.getOrDefault(user, List.of()).stream()
                .map(seen -> seen.get("state").asText())
                .toList();
    }

    public synchronized List<Long> nanosOfPushesAbout(String user) {
        return List.copyOf(pushNanos.get(user));
    }

    /** Returns the latest presence entry for a user, or a {@link MissingNode} if there is none. */
    public synchronized JsonNode sees(String user) {
        List<JsonNode> told = presence.getOrDefault(user, List.of(MissingNode.getInstance()));
        return told.get(told.size() - 1);
    }

    public String stateOf(String user) {
        return sees(user).path("state").asText();
    }

    public synchronized Map<String, JsonNode> nearby() {
        return new TreeMap<>(nearby);
    }

    /** Returns 0 while the socket is open. */
    public synchronized int closeCode() {
        return closeCode;
    }

    public synchronized String closeReason() {
        return closeReason;
    }

    @Override
    public synchronized void received(String text) {
        JsonNode frame = Json.read(text, JsonNode.class);
        frames.add(frame);
        frame.path("users")
                .forEach(seen -> pushNanos
                        .computeIfAbsent(seen.get("user").asText(), user -> new ArrayList<>())
                        .add(System.nanoTime()));
        frame.path("users")
                .forEach(seen -> presence.computeIfAbsent(seen.get("user").asText(), user -> new ArrayList<>())
                        .add(seen));
        frame.path("friends").forEach(near -> nearby.put(near.get("user").asText(), near));
        frame.path("gone").forEach(user -> nearby.remove(user.asText()));
        if (frame.has("room")) {
            Map<String, JsonNode> members =
                    rooms.computeIfAbsent(frame.get("room").asText(), first -> new TreeMap<>());
            if (frame.has("reset") || frame.has("removed")) {
                members.clear();
            }
            frame.get("left").forEach(user -> members.remove(user.asText()));
            frame.get("members")
                    .forEach(member -> members.put(member.get("user").asText(), member.get("state")));
            counts.put(frame.get("room").asText(), frame.get("count").asInt());
        }
    }

    @Override
    public synchronized void closed(int code, String reason) {
        closeCode = code;
        closeReason = reason;
    }
}
