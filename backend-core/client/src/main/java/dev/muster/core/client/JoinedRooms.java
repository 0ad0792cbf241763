package dev.muster.core.client;

import static java.time.Duration.ofSeconds;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The rooms that a socket is in, so that each new connection can join them again. Only the socket's thread uses it. */
@SuppressWarnings("FutureReturnValueIgnored") // Each answer is handled where it is asked for.
final class JoinedRooms {
    private static final Duration RETRY_AFTER = ofSeconds(1);

    /** One connection, as joining again needs it. */
    interface Connection {
        void send(String frame);

        /** Does nothing if the connection has ended by then. */
        void after(Duration delay, Runnable step);
    }

    private final PendingRequests requests;
    private final ListenerDispatcher dispatcher;

    /** The last {@code join} that a node took for each. */
    private final Map<String, Map<String, ?>> joins = new LinkedHashMap<>();

    JoinedRooms(PendingRequests requests, ListenerDispatcher dispatcher) {
        this.requests = requests;
        this.dispatcher = dispatcher;
    }

    /** Notes any request that a node has taken. */
    void taken(String type, Map<String, ?> fields) {
        String room = String.valueOf(fields.get("room"));
        if (type.equals("join")) {
            joins.put(room, fields);
        } else if (type.equals("leave")) {
            joins.remove(room);
            dispatcher.leftRoom(room);
        }
    }

    void removed(String room) {
        if (joins.remove(room) != null) {
            dispatcher.removedFromRoom(room);
        }
    }

    void joinAgain(Connection connection) {
        List.copyOf(joins.keySet()).forEach(room -> joinAgain(room, connection));
    }

    /** It waits for the app's own requests about the room, which may replace the state or be refused. */
    private void joinAgain(String room, Connection connection) {
        Map<String, ?> fields = joins.get(room);
        Runnable later = () -> connection.after(RETRY_AFTER, () -> joinAgain(room, connection));
        if (fields == null) {
            return;
        } else if (requests.isFull() || requests.isWaitingWith("room", room)) {
            later.run();
            return;
        }
        CompletableFuture<JsonNode> answer = new CompletableFuture<>();
        answer.exceptionally(failure -> {
            if (MusterException.of(failure).code().equals("forbidden")) {
                removed(room);
            } else {
                later.run();
            }
            return null;
        });
        connection.send(requests.add("join", fields, false, answer));
    }
}
