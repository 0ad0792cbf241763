package dev.muster.core.replay;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.sim.ClientSocket;
import dev.muster.core.text.Durations;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Replays a track as a user on a WebSocket, waiting for the reply to each frame. */
final class SocketReplayTarget implements ReplayTarget, ClientSocket.Listener {
    private static final Duration REPLY_TIMEOUT = ofSeconds(20);

    private record Reply(String type, @Nullable String message) {}

    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final ClientSocket socket;
    private volatile CompletableFuture<Void> pendingReply = new CompletableFuture<>();

    SocketReplayTarget(ClientSocket.Dialer node, String token) {
        socket = node.dial(this);
        sendAndWait(Map.of("type", "hello", "token", token, "device", "replay"));
        sendAndWait(Map.of("type", "sharing", "enabled", true, "precision", "exact"));
    }

    @Override
    public boolean report(Position position, Instant at) {
        sendAndWait(Map.of(
                "type",
                "location",
                "latitude",
                position.latitude(),
                "longitude",
                position.longitude(),
                "timestamp",
                at));
        return true;
    }

    @Override
    public void close() {
        try {
            sendAndWait(Map.of("type", "sharing", "enabled", false));
        } finally {
            socket.close();
        }
    }

    @Override
    public void received(String text) {
        Reply reply = Json.read(text, Reply.class);
        if (reply.type().equals("error")) {
            pendingReply.completeExceptionally(new Refusal(Refusal.Code.CONFLICT, requireNonNull(reply.message())));
        } else if (reply.type().equals("ok") || reply.type().equals("welcome")) {
            pendingReply.complete(null);
        }
    }

    @Override
    public void closed(int code, String reason) {
        closed.completeExceptionally(new Unavailable("The socket closed with " + code + ": " + reason));
    }

    private void sendAndWait(Map<String, Object> frame) {
        pendingReply = new CompletableFuture<>();
        socket.send(Json.write(frame));
        CompletableFuture<Object> either = CompletableFuture.anyOf(pendingReply, closed);
        if (!Futures.isDoneWithin(either, REPLY_TIMEOUT)) {
            throw new Unavailable("The node did not answer within " + Durations.words(REPLY_TIMEOUT) + ".");
        }
        Futures.join(either);
    }
}
