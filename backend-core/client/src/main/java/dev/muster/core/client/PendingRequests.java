package dev.muster.core.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The frames that a new connection must be sent: requests that have no reply yet, and the latest frame of each type
 * that sets the connection's state (away, watches, followed riders and open groups).
 */
final class PendingRequests {
    /** Together with the frames that restore state, this many fit in the burst that a node allows by default. */
    private static final int MAX_WAITING = 150;

    private record Waiting(
            String type, Map<String, ?> fields, boolean restoreOnReconnect, CompletableFuture<JsonNode> answer) {}

    private final Map<Long, Waiting> waiting = new LinkedHashMap<>();
    private final Map<String, Map<String, ?>> restorable = new LinkedHashMap<>();
    private long lastId;

    static String frame(String type, @Nullable Long id, Map<String, ?> fields) {
        Map<String, @Nullable Object> all = new HashMap<>(fields);
        all.put("type", type);
        all.put("id", id);
        return ClientJson.write(all);
    }

    boolean isFull() {
        return waiting.size() >= MAX_WAITING;
    }

    boolean isWaitingWith(String field, String value) {
        return waiting.values().stream()
                .anyMatch(request -> value.equals(request.fields().get(field)));
    }

    /** Returns the frame to send. */
    String add(String type, Map<String, ?> fields, boolean restoreOnReconnect, CompletableFuture<JsonNode> answer) {
        if (isFull()) {
            throw new MusterException("rate_limited", MAX_WAITING + " requests are waiting for an answer already.");
        }
        waiting.put(++lastId, new Waiting(type, fields, restoreOnReconnect, answer));
        return frame(type, lastId, fields);
    }

    /**
     * Completes a request. A frame that sets state is kept unless it was refused: after {@code unavailable} the node
     * still applies it.
     */
    void onReply(JsonNode answer) {
        Waiting request = waiting.remove(answer.path("id").asLong());
        if (request == null) {
            return;
        }
        String code = answer.path("code").asText();
        if (request.restoreOnReconnect() && (code.isEmpty() || code.equals(MusterException.UNAVAILABLE))) {
            if (request.fields().get("riders") instanceof List<?> riders) {
                follow(riders);
            } else {
                restorable.put(request.type(), request.fields());
            }
        }
        if (code.isEmpty()) {
            request.answer().complete(answer);
        } else {
            request.answer().completeExceptionally(MusterException.ofFrame(answer));
        }
    }

    void followEnded(String rider) {
        if (restorable.getOrDefault("follow", Map.of()).get("riders") instanceof List<?> riders) {
            follow(riders.stream().filter(each -> !each.equals(rider)).toList());
        }
    }

    /** The next connection's token may list only some of them, and the rest must not cost the others. */
    private void follow(List<?> riders) {
        restorable.put("follow", Map.of("riders", riders, "partial", true));
    }

    /** Returns the state to put in a hello, so that a device that is away never shows as online. */
    Map<String, ?> helloFields() {
        return restorable.getOrDefault("heartbeat", Map.of());
    }

    /** Returns the frames to send on a new connection, in order. */
    Stream<String> framesToResend() {
        return Stream.concat(
                restorable.entrySet().stream().map(kept -> frame(kept.getKey(), null, kept.getValue())),
                waiting.entrySet().stream()
                        .map(sent -> frame(
                                sent.getValue().type(),
                                sent.getKey(),
                                sent.getValue().fields())));
    }

    void failAll(MusterException failure) {
        waiting.values().forEach(request -> request.answer().completeExceptionally(failure));
        waiting.clear();
    }
}
