package dev.muster.core.sim;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;

import dev.muster.core.auth.TokenSigner;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.VisiblePresence;
import dev.muster.core.text.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A phone that does only what a drill tells it. It stays connected until it is closed, dialling again if it must. */
@LoopConfined
final class ScriptedClient {
    private static final int REDIAL_WITHIN_MILLIS = 4_000;

    /** What the drills' clients share. {@code anyNode} connects to a node chosen at random. */
    record Network(ClientSocket.Dialer anyNode, TokenSigner signer, Loop loop) {}

    /** The fields of a node's frames that the drills read. */
    record Frame(
            String type,
            @Nullable Long nextMs,
            @Nullable List<VisiblePresence> users,
            @Nullable List<UserId> gone) {}

    private final Network network;
    private final UserId user;
    private final Map<String, Object> afterHello;
    private final Consumer<Frame> onFrame;
    private @Nullable Attempt attempt;
    private Loop.Timer redial = Loop.Timer.NONE;

    /** {@code afterHello} is sent on each new connection. The node's pings keep the lease. */
    ScriptedClient(Network network, UserId user, Map<String, Object> afterHello, Consumer<Frame> onFrame) {
        this.network = network;
        this.user = user;
        this.afterHello = afterHello;
        this.onFrame = onFrame;
    }

    void connect() {
        attempt = new Attempt();
        send(Map.of(
                "type",
                "hello",
                "token",
                network.signer().forUser(user, ofDays(1)),
                "device",
                "phone",
                "client",
                AppVersions.onPhoneOf(user)));
        send(afterHello);
    }

    /** Whether it is connected, and has an answer to all that it has sent. */
    boolean isSettled() {
        return attempt != null && attempt.unanswered == 0;
    }

    void send(Map<String, Object> frame) {
        if (attempt != null) {
            attempt.unanswered++;
            attempt.socket.send(Json.write(frame));
        }
    }

    void close() {
        redial.cancel();
        if (attempt != null) {
            attempt.socket.close();
            attempt = null;
        }
    }

    private final class Attempt implements ClientSocket.Listener {
        final ClientSocket socket = network.anyNode().dial(this);
        int unanswered;

        @Override
        public void received(String text) {
            network.loop().execute(() -> {
                if (equals(attempt)) {
                    Frame frame = Json.read(text, Frame.class);
                    unanswered -= SimulatedDevice.ANSWERS.contains(frame.type()) ? 1 : 0;
                    onFrame.accept(frame);
                }
            });
        }

        @Override
        public void closed(int code, String reason) {
            Loop loop = network.loop();
            loop.execute(() -> {
                if (equals(attempt)) {
                    attempt = null;
                    if (code != SimulatedDevice.CLOSE_REMOVED) {
                        redial = loop.schedule(
                                ofMillis(loop.random().nextInt(REDIAL_WITHIN_MILLIS)), ScriptedClient.this::connect);
                    }
                }
            });
        }
    }
}
