package dev.muster.core.client;

import static java.time.Duration.ofMillis;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * One device's connection, kept up until it is closed. It sends heartbeats, renews its token, reconnects, restores its
 * state (away, watches, followed riders, rooms and open groups), and catches up on messages. It is safe to use from any thread.
 *
 * <p>A request that is made between connections waits for the next. Up to 150 may wait; more fail with {@code
 * rate_limited}.
 */
public final class MusterSocket implements AutoCloseable {
    /**
     * Receives the socket's events. It is called on one thread of the socket's own, so a slow listener delays only itself.
     */
    public interface Listener {
        /** The named node has accepted the connection, for the first time or after a reconnect. */
        default void connected(String node) {}

        /**
         * A node has refused the connection, and {@link #disconnected} or {@link #ended} follows. The socket does not try
         * that node again before the reason's {@link MusterException#retryAfter}.
         */
        default void refused(MusterException reason) {}

        /** The connection has ended, or could not be made, and the socket will try again. Code 1006 means that it broke. */
        default void disconnected(int code, String reason) {}

        /**
         * The socket will not reconnect: a newer connection replaced it, an operator removed it, or its hello or three
         * tokens in a row were refused.
         */
        default void ended(int code, String reason) {}

        /** A watched user's presence, at first and after each change or new connection. */
        default void presence(Presence presence) {}

        /** The whole list of nearby friends, nearest first, after each change. */
        default void nearby(List<NearbyFriend> friends) {}

        /** Each message once, in its thread's order and with no gap, starting with those that the user has not read. */
        default void message(ChatMessage message) {}

        /** A room that this socket has joined, whole, at first and after each change or new connection. */
        default void room(String name, Room room) {}

        /** The socket has been put out of a room, and will not join it again: the user left its thread, or the token no longer lists it. */
        default void removedFromRoom(String name) {}

        /**
         * The user was {@code added} to a thread or {@code removed} from it, or a large group whose messages are not being
         * pushed has {@code unread} ones. These are not repeated after a reconnect.
         */
        default void thread(String thread, String change) {}

        /** A followed rider, at first and after each ping, lapse or new connection. */
        default void rider(FollowedRider rider) {}

        /** The socket no longer follows this rider, because its newest token does not list them. */
        default void followEnded(String rider) {}
    }

    /** Configures a socket. */
    public static final class Builder {
        private final String device;
        private final Supplier<String> tokens;
        private final List<ReconnectingSocket.Address> nodes = new ArrayList<>();
        private final Map<String, Long> lastDelivered = new HashMap<>();
        private Listener listener = new Listener() {};
        private String client = "";

        private Builder(String device, Supplier<String> tokens) {
            this.device = device;
            this.tokens = tokens;
        }

        /** Adds a node or a load balancer. The first is tried first, and the next when one drains, is full or is down. */
        public Builder node(URI socket, URI api) {
            if (!socket.toString().matches("wss?://.+")) {
                throw new IllegalArgumentException(socket + " is not a ws or wss address.");
            }
            nodes.add(new ReconnectingSocket.Address(socket, api));
            return this;
        }

        /** Names the app and its version, such as {@code ios/4.2.1}, so that operators can tell a bad release. Up to 64 characters. */
        public Builder client(String name) {
            client = name;
            return this;
        }

        /** Sets the listener for the socket's events. */
        public Builder listener(Listener value) {
            listener = value;
            return this;
        }

        /** Starts a thread after the last message that the app has stored, in place of the user's read position. */
        public Builder resume(String thread, long seq) {
            lastDelivered.put(thread, seq);
            return this;
        }

        /** Starts to connect, and returns at once. */
        public MusterSocket connect() {
            if (nodes.isEmpty()) {
                throw new IllegalStateException("Give at least one node.");
            }
            return new MusterSocket(this);
        }
    }

    private final ReconnectingSocket socket;

    private MusterSocket(Builder builder) {
        socket = new ReconnectingSocket(
                List.copyOf(builder.nodes),
                builder.client.isEmpty()
                        ? Map.of("device", builder.device)
                        : Map.of("device", builder.device, "client", builder.client),
                builder.tokens,
                new ListenerDispatcher(builder.listener, builder.lastDelivered));
    }

    /**
     * Returns a builder for a socket.
     *
     * @param device names this device among the user's, and should stay the same from run to run
     * @param tokens gives a fresh token for the user. It may block, and is called again before each one expires
     */
    public static Builder builder(String device, Supplier<String> tokens) {
        return new Builder(device, tokens);
    }

    /** Shows the device as away, or as online again. */
    public CompletableFuture<Void> away(boolean away) {
        return setRestorableState("heartbeat", Map.of("state", away ? "away" : "online"));
    }

    /** Replaces the list of users whose presence is pushed. */
    public CompletableFuture<Void> watch(List<String> users) {
        return setRestorableState("watch", Map.of("users", List.copyOf(users)));
    }

    /** Replaces the list of riders whose moves are pushed. It fails with {@code forbidden} unless the token's {@code follow} claim lists each. */
    public CompletableFuture<Void> follow(List<String> riders) {
        return setRestorableState("follow", Map.of("riders", List.copyOf(riders)));
    }

    /** Replaces the list of large groups that are open on screen. */
    public CompletableFuture<Void> open(List<String> threads) {
        return setRestorableState("open", Map.of("threads", List.copyOf(threads)));
    }

    /** Enters a room with an empty state. */
    public CompletableFuture<Void> join(String room) {
        return join(room, Map.of());
    }

    /**
     * Enters a room, or replaces this user's state there. The state is written as a JSON object, of up to 1 KiB. Changes past
     * the node's {@code limits.room-rate} fail with {@code rate_limited}.
     */
    public CompletableFuture<Void> join(String room, Map<String, ?> state) {
        JsonNode copy;
        try {
            copy = ClientJson.parse(ClientJson.write(state));
        } catch (IllegalArgumentException e) {
            return CompletableFuture.failedFuture(
                    new MusterException("bad_input", "The state cannot be written as JSON: " + e.getMessage()));
        }
        return socket.request("join", Map.of("room", room, "state", copy), false)
                .thenRun(() -> {});
    }

    /** Leaves a room, if the socket is in it. */
    public CompletableFuture<Void> leave(String room) {
        return socket.request("leave", Map.of("room", room), false).thenRun(() -> {});
    }

    /** Joins a thread's room, which is {@code thread:ID}, and tells the members there whether this user is typing. */
    public CompletableFuture<Void> typing(String thread, boolean typing) {
        return join("thread:" + thread, typing ? Map.of("typing", true) : Map.of());
    }

    /** Replaces the user's sharing rules. */
    public CompletableFuture<Void> share(SharingRules rules) {
        return socket.request("sharing", rules.fields(), false).thenRun(() -> {});
    }

    /** Reports where the user is now, and returns the advised wait until the next report. */
    public CompletableFuture<Duration> locate(double latitude, double longitude) {
        return socket.request(
                        "location",
                        Map.of("latitude", latitude, "longitude", longitude, "timestamp", Instant.now()),
                        false)
                .thenApply(ok -> ofMillis(ok.path("nextMs").asLong()));
    }

    /** Sends a message once, however many connections that takes, and returns its number. */
    public CompletableFuture<Long> send(String thread, String text) {
        return send(thread, UUID.randomUUID().toString(), text);
    }

    /** As {@link #send(String, String)}, with an id that makes it safe to repeat after a failure or a restart. */
    public CompletableFuture<Long> send(String thread, String clientId, String text) {
        return socket.request("send", Map.of("thread", thread, "clientId", clientId, "text", text), false)
                .thenApply(ok -> ok.path("seq").asLong());
    }

    /**
     * Closes the connection cleanly, so that the device is offline at once, and fails the requests that are waiting. It
     * blocks for 2 s at most.
     */
    @Override
    public void close() {
        socket.close();
    }

    private CompletableFuture<Void> setRestorableState(String type, Map<String, ?> fields) {
        return socket.request(type, fields, true).thenRun(() -> {});
    }
}
