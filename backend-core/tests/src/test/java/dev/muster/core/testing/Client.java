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

/** A device that remembers every frame, and adds up its pushes as an app would. Safe to use from any thread. */
public final class Client implements ClientSocket.Listener {
    private final List<JsonNode> frames = new ArrayList<>();
    private final Map<String, List<JsonNode>> presence = new TreeMap<>();
    private final Map<String, JsonNode> nearby = new TreeMap<>();
    private final Map<String, List<Long>> pushNanos = new HashMap<>();
    private final ClientSocket socket;
    private int closeCode;
    private String closeReason = "";

    public Client(ClientSocket.Dialer dialer) {
        socket = dialer.dial(this);
    }

    /** JSON written with apostrophes for quotes, with each further argument put in as a JSON value. */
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

    /** The frame's id is its {@code clientId}. */
    public Client say(String thread, String clientId, String text) {
        return send("{'type':'send','id':%s,'thread':%s,'clientId':%s,'text':%s}", clientId, thread, clientId, text);
    }

    /** The numbers of a thread's messages that it has been pushed, as they came. */
    public List<Long> seqsIn(String thread) {
        return frames("message").stream()
                .filter(message -> message.get("thread").asText().equals(thread))
                .map(message -> message.get("seq").asLong())
                .toList();
    }

    public ClientSocket socket() {
        return socket;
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

    /** Every state that it has been told for a user. */
    public synchronized List<String> statesOf(String user) {
        return presence.getOrDefault(user, List.of()).stream()
                .map(seen -> seen.get("state").asText())
                .toList();
    }

    public synchronized List<Long> nanosOfPushesAbout(String user) {
        return List.copyOf(pushNanos.get(user));
    }

    /** What it was last told of a user; a missing node if nothing. */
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

    /** 0 while it is open. */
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
    }

    @Override
    public synchronized void closed(int code, String reason) {
        closeCode = code;
        closeReason = reason;
    }
}
