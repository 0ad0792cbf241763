package dev.muster.core.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one device connected: it sends heartbeats, renews the token and reconnects. Only its own thread touches its state.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A timer that outlives its connection finds that it has nothing to do.
final class ReconnectingSocket {
    private static final Logger LOG = LoggerFactory.getLogger(ReconnectingSocket.class);

    private static final int MAX_REFUSED_TOKENS = 3;
    private static final long FIRST_WAIT_MILLIS = 500;
    private static final int MAX_DOUBLINGS = 6;
    private static final Duration WELCOME_TIMEOUT = ofSeconds(15);
    private static final Duration CLOSE_TIMEOUT = ofSeconds(2);

    record Address(URI socket, URI api) {}

    private final SerialExecutor thread = new SerialExecutor("muster-socket");
    private final HttpClient http = HttpClient.newHttpClient();
    private final PendingRequests requests = new PendingRequests();
    private final List<Address> nodes;
    private final List<MusterApi> apis;
    private final NodeRotation rotation;
    /** The fields of every hello that never change. */
    private final Map<String, String> device;

    private final Supplier<String> tokens;
    private final ListenerDispatcher dispatcher;
    private final JoinedRooms rooms;
    private volatile String token = "";
    private @Nullable Attempt current;
    private int failures;
    private int refusedTokens;
    private boolean stopped;

    ReconnectingSocket(
            List<Address> nodes, Map<String, String> device, Supplier<String> tokens, ListenerDispatcher dispatcher) {
        this.nodes = nodes;
        this.device = device;
        this.tokens = tokens;
        this.dispatcher = dispatcher;
        rooms = new JoinedRooms(requests, dispatcher);
        rotation = new NodeRotation(nodes.size());
        apis = nodes.stream()
                .map(node -> new MusterApi(node.api(), () -> token))
                .toList();

        thread.execute(this::connect);
    }

    /**
     * Sends a frame, now or on the next connection. The reply completes on another thread, so that what the caller
     * chains to it cannot hold up a heartbeat.
     */
    synchronized CompletableFuture<JsonNode> request(String type, Map<String, ?> fields, boolean restoreOnReconnect) {
        if (thread.isShutdown()) {
            return failedFuture(closed());
        }
        CompletableFuture<JsonNode> answer = new CompletableFuture<>();
        thread.execute(() -> {
            try {
                if (stopped) {
                    throw closed();
                }
                answer.thenRun(() -> rooms.taken(type, fields));
                String frame = requests.add(type, fields, restoreOnReconnect, answer);
                if (current != null && current.welcomed) {
                    current.socket.send(frame);
                }
            } catch (MusterException refused) {
                answer.completeExceptionally(refused);
            }
        });
        return answer.whenCompleteAsync((ok, failure) -> {});
    }

    void close() {
        CompletableFuture<Void> closeSent = new CompletableFuture<>();
        synchronized (this) {
            if (thread.isShutdown()) {
                return;
            }
            thread.execute(() -> {
                (current == null ? completedFuture(null) : current.socket.close())
                        .whenComplete((sent, failure) -> closeSent.complete(null));
                stop();
            });
        }
        closeSent
                .completeOnTimeout(null, CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private synchronized void stop() {
        stopped = true;
        current = null;
        requests.failAll(closed());
        dispatcher.close();
        thread.shutdown();
    }

    private void connect() {
        try {
            token = tokens.get();
            current = new Attempt();
        } catch (RuntimeException e) {
            onDisconnected(
                    CloseCodes.BROKEN,
                    "No token could be had: " + MusterException.of(e).getMessage());
        }
    }

    private void onDisconnected(int code, String reason) {
        current = null;
        refusedTokens += code == CloseCodes.BAD_TOKEN ? 1 : 0;
        if (CloseCodes.STOP.contains(code) || refusedTokens >= MAX_REFUSED_TOKENS) {
            dispatcher.notifyListener(listener -> listener.ended(code, reason));
            stop();
            return;
        } else if (code == CloseCodes.TOO_LARGE) {
            // Sending them again would end the next connection too.
            requests.failAll(new MusterException("too_large", reason));
        }
        dispatcher.notifyListener(listener -> listener.disconnected(code, reason));
        Duration asked = rotation.choose(CloseCodes.TRY_NEXT_NODE.contains(code));
        long longest = FIRST_WAIT_MILLIS << Math.min(failures++, MAX_DOUBLINGS);
        // The random wait comes on top, so that devices that were refused together do not return together.
        Duration wait = asked.plusMillis(ThreadLocalRandom.current().nextLong(longest));
        thread.schedule(this::connect, wait.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Returns the token's {@code exp}, or the epoch if it has none. It is not verified: only a node checks signatures. */
    private static Instant expiryOf(String token) {
        try {
            byte[] claims = Base64.getUrlDecoder().decode(token.replaceAll("^[^.]*\\.|\\.[^.]*$", ""));
            return Instant.ofEpochSecond(
                    ClientJson.parse(new String(claims, UTF_8)).path("exp").asLong());
        } catch (IllegalArgumentException | MusterException notAJwt) {
            return Instant.EPOCH;
        }
    }

    private static MusterException closed() {
        return new MusterException("closed", "The socket is closed.");
    }

    /** One connection, from the attempt to open it until it ends. */
    private final class Attempt implements JoinedRooms.Connection {
        final SocketTransport socket = new SocketTransport(
                http,
                nodes.get(rotation.current()).socket(),
                text -> after(Duration.ZERO, () -> onFrame(ClientJson.parse(text))),
                reason -> after(Duration.ZERO, () -> onRefused(reason)),
                (code, reason) -> after(Duration.ZERO, () -> onDisconnected(code, reason)));
        boolean welcomed;
        private long lastFrameNanos;

        Attempt() {
            Map<String, Object> hello = new HashMap<>(requests.helloFields());
            hello.putAll(device);
            hello.put("token", token);
            socket.send(PendingRequests.frame("hello", null, hello));
            after(WELCOME_TIMEOUT, () -> {
                if (!welcomed) {
                    abortSilentConnection();
                }
            });
        }

        private void onFrame(JsonNode frame) {
            lastFrameNanos = System.nanoTime();
            switch (frame.path("type").asText()) {
                case "welcome" -> onWelcome(frame);
                case "ok" -> requests.onReply(frame);
                case "error" -> {
                    onRefused(MusterException.ofFrame(frame));
                    requests.onReply(frame);
                }
                default -> {
                    if (frame.path("removed").asBoolean()) {
                        rooms.removed(frame.path("room").asText());
                    } else if (frame.path("ended").asBoolean()) {
                        requests.followEnded(frame.path("rider").asText());
                        dispatcher.notifyListener(listener ->
                                listener.followEnded(frame.path("rider").asText()));
                    } else {
                        dispatcher.pushed(frame);
                    }
                }
            }
        }

        private void onRefused(MusterException reason) {
            rotation.holdOff(reason.retryAfter());
            if (!welcomed) {
                dispatcher.notifyListener(listener -> listener.refused(reason));
            }
        }

        private void onWelcome(JsonNode frame) {
            welcomed = true;
            failures = 0;
            refusedTokens = 0;
            dispatcher.welcomed(frame.path("node").asText(), frame.path("user").asText(), apis.get(rotation.current()));
            requests.framesToResend().forEach(socket::send);
            rooms.joinAgain(this);
            scheduleHeartbeat(
                    ofMillis(frame.path("heartbeatMs").asLong()),
                    ofMillis(frame.path("leaseMs").asLong()));
            scheduleTokenRenewal();
        }

        /**
         * A dead network path gives no error, so the connection is dropped after a whole lease with no frame from the node.
         */
        private void scheduleHeartbeat(Duration every, Duration lease) {
            after(every, () -> {
                if (System.nanoTime() - lastFrameNanos > lease.toNanos()) {
                    abortSilentConnection();
                } else {
                    socket.send(PendingRequests.frame("heartbeat", null, Map.of()));
                    scheduleHeartbeat(every, lease);
                }
            });
        }

        /** Renews the token after two thirds of its remaining life, which leaves time for further tries. */
        private void scheduleTokenRenewal() {
            Duration left = Duration.between(Instant.now(), expiryOf(token));
            after(
                    Collections.max(List.of(
                            ofMillis(FIRST_WAIT_MILLIS), left.dividedBy(3).multipliedBy(2))),
                    () -> {
                        try {
                            token = tokens.get();
                            socket.send(PendingRequests.frame("token", null, Map.of("token", token)));
                        } catch (RuntimeException e) {
                            LOG.warn(
                                    "No fresh token could be had: {}",
                                    MusterException.of(e).getMessage());
                        }
                        scheduleTokenRenewal();
                    });
        }

        private void abortSilentConnection() {
            socket.abort();
            onDisconnected(CloseCodes.BROKEN, "The node has stopped answering.");
        }

        @Override
        public void send(String frame) {
            socket.send(frame);
        }

        @Override
        public void after(Duration delay, Runnable step) {
            thread.schedule(
                    () -> {
                        if (equals(current)) {
                            step.run();
                        }
                    },
                    delay.toMillis(),
                    TimeUnit.MILLISECONDS);
        }
    }
}
