package dev.muster.core.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Loop;
import dev.muster.core.model.Position;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One simulated phone or laptop. What it does next is drawn at each heartbeat. It belongs to its crowd's loop. */
final class SimulatedDevice {
    private static final double CHANGES_STATE = 0.1;
    private static final double SAYS_GOODBYE = 0.028;
    private static final double BREAKS = 0.008;
    private static final double FALLS_SILENT = 0.004;
    private static final double AWAY_AT_FIRST = 0.25;
    private static final double TALKS = 0.2;
    private static final List<String> PHRASES = List.of("On my way", "Where are you?", "Ten minutes", "See you there");
    private static final double SHARES_EXACTLY = 0.3;
    private static final int MOST_WATCHED = 4;
    private static final Duration USUAL_REST = ofMinutes(3);
    private static final Duration RECONNECT_WITHIN = ofSeconds(4);
    private static final int DRAINING = 1012;

    private static final int REMOVED = 4003;

    /** The parts of a node's frames that a device acts on. */
    record Reply(
            String type,
            @Nullable Long heartbeatMs,
            @Nullable Long nextMs,
            @Nullable String message) {}

    private final Crowd crowd;
    private final Population.Person resident;
    private final String name;
    private final @Nullable RandomWalk walk;
    private @Nullable Attempt call;
    private Loop.Timer next = Loop.Timer.NONE;
    private Loop.Timer nextFix = Loop.Timer.NONE;
    private boolean away;
    private boolean gone;

    SimulatedDevice(Crowd crowd, Population.Person resident, String name, @Nullable RandomWalk walk) {
        this.crowd = crowd;
        this.resident = resident;
        this.name = name;
        this.walk = walk;
    }

    boolean isWelcomed() {
        return call != null && call.welcomed;
    }

    void connect() {
        if (!gone) {
            away = chance(AWAY_AT_FIRST);
            dial();
        }
    }

    void redial() {
        hangUp(ClientSocket::abort);
        dial();
    }

    void rest() {
        comeBackAfter(times(USUAL_REST, crowd.random().nextExponential()), () -> {});
    }

    void leaveForGood() {
        gone = true;
        hangUp(ClientSocket::close);
    }

    private void dial() {
        call = new Attempt();
        send(Map.of("type", "hello", "token", crowd.token(resident.id()), "device", name, "state", state()));
    }

    private void welcomed(Duration heartbeat) {
        List<UserId> friends = resident.friends();
        int watched = Math.min(friends.size(), crowd.random().nextInt(MOST_WATCHED + 1));
        if (watched > 0) {
            int first = crowd.random().nextInt(friends.size() - watched + 1);
            send(Map.of("type", "watch", "users", friends.subList(first, first + watched)));
        }
        if (walk != null) {
            send(Map.of("type", "sharing", "enabled", true, "precision", chance(SHARES_EXACTLY) ? "exact" : "coarse"));
            locate(walk, Duration.ZERO);
        }
        next = crowd.loop().schedule(times(heartbeat, crowd.random().nextDouble()), () -> beat(heartbeat));
    }

    private void beat(Duration heartbeat) {
        if (chance(SAYS_GOODBYE)) {
            hangUp(ClientSocket::close);
            rest();
        } else if (chance(BREAKS)) {
            hangUp(ClientSocket::abort);
            comeBackAfter(chance(0.5) ? soon() : USUAL_REST, () -> {});
        } else if (chance(FALLS_SILENT)) {
            ClientSocket silent = requireNonNull(call).socket;
            hangUp(ClientSocket::goSilent);
            comeBackAfter(USUAL_REST, silent::abort);
        } else {
            // Coming back is likelier than going away, which keeps the share of away devices where it began.
            away ^= chance(away ? CHANGES_STATE * (1 - AWAY_AT_FIRST) / AWAY_AT_FIRST : CHANGES_STATE);
            send(Map.of("type", "heartbeat", "state", state()));
            talk();
            next = crowd.loop().schedule(heartbeat, () -> beat(heartbeat));
        }
    }

    private void talk() {
        List<ThreadId> threads = crowd.threadsOf(resident.id());
        if (!threads.isEmpty() && chance(TALKS)) {
            send(Map.of(
                    "type",
                    "send",
                    "thread",
                    threads.get(crowd.random().nextInt(threads.size())),
                    "clientId",
                    name + crowd.loop().clock().now(),
                    "text",
                    PHRASES.get(crowd.random().nextInt(PHRASES.size()))));
        }
    }

    private void locate(RandomWalk route, Duration sinceTheLast) {
        Position position = route.after(sinceTheLast);
        send(Map.of("type", "location", "latitude", position.latitude(), "longitude", position.longitude()));
    }

    private void heard(Attempt current, Reply reply) {
        if (reply.heartbeatMs() != null) {
            current.welcomed = true;
            crowd.countWelcome();
            welcomed(ofMillis(reply.heartbeatMs()));
        } else if (reply.nextMs() != null && walk != null) {
            // The first wait is cut short at random, so that devices that arrived together do not report together.
            Duration wait = times(
                    ofMillis(reply.nextMs()),
                    current.located ? 1 : crowd.random().nextDouble());
            current.located = true;
            nextFix = crowd.loop().schedule(wait, () -> locate(walk, wait));
        } else if (reply.message() != null) {
            crowd.countProblem(reply.message());
        } else if (!reply.type().equals("ok")) {
            crowd.countPush();
        }
    }

    private void send(Map<String, Object> frame) {
        crowd.countSent();
        requireNonNull(call).socket.send(Json.write(frame));
    }

    private void hangUp(Consumer<ClientSocket> how) {
        next.cancel();
        nextFix.cancel();
        if (call != null) {
            how.accept(call.socket);
            call = null;
        }
    }

    private void comeBackAfter(Duration time, Runnable first) {
        next = crowd.loop().schedule(time, () -> {
            first.run();
            connect();
        });
    }

    private Duration soon() {
        return times(RECONNECT_WITHIN, crowd.random().nextDouble());
    }

    private String state() {
        return away ? "away" : "online";
    }

    private boolean chance(double probability) {
        return crowd.random().nextDouble() < probability;
    }

    private static Duration times(Duration time, double factor) {
        return ofMillis(Math.round(time.toMillis() * factor));
    }

    /** One connection. What arrives on it after the device has hung up is passed over. */
    private final class Attempt implements ClientSocket.Listener {
        final ClientSocket socket = crowd.dial(this);
        boolean welcomed;
        boolean located;

        @Override
        public void received(String text) {
            whileCurrent(() -> heard(this, Json.read(text, Reply.class)));
        }

        @Override
        public void closed(int code, String reason) {
            whileCurrent(() -> {
                if (code != DRAINING) {
                    crowd.countProblem("Closed with " + code + ": " + reason);
                }
                hangUp(ClientSocket::abort);
                if (code != REMOVED) {
                    comeBackAfter(soon(), () -> {});
                }
            });
        }

        private void whileCurrent(Runnable step) {
            crowd.loop().execute(() -> {
                if (equals(call)) {
                    step.run();
                }
            });
        }
    }
}
