package dev.muster.core.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.auth.TokenSigner;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Position;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.VisiblePresence;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One simulated phone or laptop. At each heartbeat it chooses at random what to do next.
 */
@LoopConfined
final class SimulatedDevice {
    private static final double CHANGES_STATE = 0.1;
    private static final double CLOSES_CLEANLY = 0.028;
    private static final double BREAKS = 0.008;
    private static final double FALLS_SILENT = 0.004;
    private static final double AWAY_AT_FIRST = 0.25;
    private static final double SENDS_MESSAGE = 0.2;
    private static final List<String> PHRASES = List.of("On my way", "Where are you?", "Ten minutes", "See you there");
    private static final double SHARES_EXACTLY = 0.3;
    private static final int MAX_WATCHED = 4;
    private static final Duration MEAN_TIME_OFFLINE = ofMinutes(3);
    private static final Duration LOOKS_FOR_STREETS_WITHIN = ofSeconds(3);
    private static final Duration TOKEN_LIFE = Duration.ofDays(7);
    static final Set<String> ANSWERS = Set.of("welcome", "ok", "error");
    private static final int CLOSE_DRAINING = 1012;
    static final int CLOSE_REMOVED = 4003;
    private static final int CLOSE_TRY_LATER = 1013;

    /** Just past the default grace period, so that the user flaps. */
    private static final Duration RESTARTS_AFTER = ofMillis(10_500);

    private static final Duration CRASHES_WITHIN = ofSeconds(8);

    /** The fields of a node's frames that a device acts on. */
    record Reply(
            String type,
            @Nullable Long heartbeatMs,
            @Nullable Long nextMs,
            @Nullable String message,
            @Nullable List<VisiblePresence> users) {}

    /**
     * What all the devices of a crowd share.
     *
     * @param anyNode connects to a node chosen at random
     * @param threadsOf gives the chat threads that a user is in so far
     * @param reconnectWithin a device that loses its connection dials again at a random time within this
     */
    record Context(
            ClientSocket.Dialer anyNode,
            TokenSigner signer,
            Function<UserId, List<ThreadId>> threadsOf,
            Duration reconnectWithin,
            CrowdCounters counters,
            Loop loop,
            RandomGenerator random) {}

    private final ClientSocket.Dialer anyNode;
    private final TokenSigner signer;
    private final Function<UserId, List<ThreadId>> threadsOf;
    private final Duration reconnectWithin;
    private final CrowdCounters counters;
    private final Loop loop;
    private final RandomGenerator random;
    private final Population.Person person;
    private final String name;
    private final @Nullable Movement walk;
    private @Nullable Attempt attempt;
    private Loop.Timer nextAction = Loop.Timer.NONE;
    private Loop.Timer nextFix = Loop.Timer.NONE;
    private @Nullable Instant presentSince;
    private boolean flooding;
    private boolean crashing;
    private boolean away;
    private boolean stopped;

    SimulatedDevice(Context context, Population.Person person, String name, @Nullable Movement walk) {
        anyNode = context.anyNode();
        signer = context.signer();
        threadsOf = context.threadsOf();
        reconnectWithin = context.reconnectWithin();
        counters = context.counters();
        loop = context.loop();
        random = context.random();
        this.person = person;
        this.name = name;
        this.walk = walk;
    }

    /** Returns when it was first welcomed after it last left of its own accord. It is null while it has left. */
    @Nullable
    Instant presentSince() {
        return presentSince;
    }

    boolean isCrashing() {
        return crashing;
    }

    boolean isWelcomed() {
        return attempt != null && attempt.welcomed;
    }

    /** Whether it is connected, and has an answer to all that it has sent. */
    boolean isSettled() {
        return attempt != null && attempt.welcomed && attempt.unanswered == 0;
    }

    void connect() {
        if (!stopped) {
            away = chance(AWAY_AT_FIRST);
            openSocket();
        }
    }

    void reconnect() {
        counters.tell(seen -> seen.lostConnection(this, loop.clock().nanos()));
        disconnect(ClientSocket::abort);
        openSocket();
    }

    boolean hasNewestApp() {
        return client().equals(AppVersions.NEWEST);
    }

    /** While it crashes, its socket breaks within seconds of each welcome. */
    void setCrashing(boolean wanted) {
        crashing = wanted;
        if (crashing && isWelcomed()) {
            crash();
        }
    }

    /** While it floods, it does not leave. */
    void setFlooding(boolean wanted) {
        flooding = wanted;
    }

    void sendHeartbeats(int count) {
        for (int i = 0; i < count && isWelcomed(); i++) {
            send(Map.of("type", "heartbeat", "state", state()));
        }
    }

    void stayOfflineForAWhile() {
        connectAfter(scaled(MEAN_TIME_OFFLINE, random.nextExponential()), () -> {});
    }

    void stop() {
        stopped = true;
        disconnect(ClientSocket::close);
    }

    private void openSocket() {
        attempt = new Attempt();
        send(Map.of(
                "type",
                "hello",
                "token",
                signer.forUser(person.id(), TOKEN_LIFE),
                "device",
                name,
                "state",
                state(),
                "client",
                client()));
    }

    private String client() {
        return name.equals("laptop") ? AppVersions.ON_LAPTOPS : AppVersions.onPhoneOf(person.id());
    }

    private void crash() {
        counters.tell(Observation::crashed);
        leave(ClientSocket::abort);
        connectAfter(RESTARTS_AFTER.plus(scaled(ofSeconds(1), random.nextDouble())), () -> {});
    }

    private void onWelcome(Duration heartbeat) {
        List<UserId> friends = person.friends();
        int watched = Math.min(friends.size(), random.nextInt(MAX_WATCHED + 1));
        if (watched > 0) {
            int first = random.nextInt(friends.size() - watched + 1);
            send(Map.of("type", "watch", "users", friends.subList(first, first + watched)));
        }
        if (walk != null) {
            send(Map.of("type", "sharing", "enabled", true, "precision", chance(SHARES_EXACTLY) ? "exact" : "coarse"));
            sendPosition(walk, Duration.ZERO);
        }
        nextAction = crashing
                ? loop.schedule(scaled(CRASHES_WITHIN, random.nextDouble()), this::crash)
                : loop.schedule(scaled(heartbeat, random.nextDouble()), () -> onHeartbeatDue(heartbeat));
    }

    private void onHeartbeatDue(Duration heartbeat) {
        if (flooding) {
            nextAction = loop.schedule(heartbeat, () -> onHeartbeatDue(heartbeat));
        } else if (chance(CLOSES_CLEANLY)) {
            leave(ClientSocket::close);
            stayOfflineForAWhile();
        } else if (chance(BREAKS)) {
            leave(ClientSocket::abort);
            connectAfter(chance(0.5) ? reconnectDelay() : MEAN_TIME_OFFLINE, () -> {});
        } else if (chance(FALLS_SILENT)) {
            ClientSocket silent = requireNonNull(attempt).socket;
            leave(ClientSocket::goSilent);
            connectAfter(MEAN_TIME_OFFLINE, silent::abort);
        } else {
            // Coming back is likelier than going away, which keeps the share of away devices where it began.
            away ^= chance(away ? CHANGES_STATE * (1 - AWAY_AT_FIRST) / AWAY_AT_FIRST : CHANGES_STATE);
            send(Map.of("type", "heartbeat", "state", state()));
            maybeSendMessage();
            nextAction = loop.schedule(heartbeat, () -> onHeartbeatDue(heartbeat));
        }
    }

    /** It stays in the room of the last thread that it wrote in, as an app does while that is on screen. */
    private void maybeSendMessage() {
        List<ThreadId> threads = threadsOf.apply(person.id());
        if (threads.isEmpty() || !chance(SENDS_MESSAGE)) {
            return;
        }
        Attempt current = requireNonNull(attempt);
        ThreadId thread = threads.get(random.nextInt(threads.size()));
        String room = "thread:" + thread;
        if (current.room != null && !current.room.equals(room)) {
            send(Map.of("type", "leave", "room", current.room));
        }
        current.room = room;
        send(Map.of("type", "join", "room", room, "state", Map.of("typing", true)));
        send(Map.of(
                "type",
                "send",
                "thread",
                thread,
                "clientId",
                name + loop.clock().now(),
                "text",
                PHRASES.get(random.nextInt(PHRASES.size()))));
        send(Map.of("type", "join", "room", room));
    }

    private void sendPosition(Movement route, Duration elapsed) {
        Position position = route.next(loop.clock().now(), elapsed);
        if (position == null) {
            nextFix = loop.schedule(
                    scaled(LOOKS_FOR_STREETS_WITHIN, random.nextDouble()), () -> sendPosition(route, elapsed));
            return;
        }
        requireNonNull(attempt).awaitsAdvice = true;
        send(Map.of("type", "location", "latitude", position.latitude(), "longitude", position.longitude()));
    }

    private void onFrame(Attempt current, Reply reply) {
        long now = loop.clock().nanos();
        if (ANSWERS.contains(reply.type())) {
            counters.tell(seen -> seen.answered(flooding ? 0 : now - current.waitingSinceNanos));
            current.unanswered--;
            current.waitingSinceNanos = now;
        }
        if (reply.heartbeatMs() != null) {
            current.welcomed = true;
            presentSince = presentSince == null ? loop.clock().now() : presentSince;
            counters.countWelcome();
            counters.tell(seen -> seen.welcomed(this, now));
            onWelcome(ofMillis(reply.heartbeatMs()));
        } else if (reply.nextMs() != null && walk != null) {
            // The first wait is cut short at random, so that devices that arrived together do not report together.
            Duration wait = scaled(ofMillis(reply.nextMs()), current.located ? 1 : random.nextDouble());
            current.located = true;
            current.awaitsAdvice = false;
            nextFix.cancel();
            nextFix = loop.schedule(wait, () -> sendPosition(walk, wait));
        } else if (reply.message() != null) {
            counters.countProblem(reply.message());
            if (current.welcomed) {
                counters.tell(seen -> seen.frameRefused(flooding));
                sendPositionAgainIfLost(current);
            }
        } else if (!reply.type().equals("ok")) {
            counters.countPush(reply.users(), loop.clock().now());
        }
    }

    /** Only the answer to a position says when to send the next, so a refused one must be sent again. */
    private void sendPositionAgainIfLost(Attempt current) {
        if (walk != null && current.awaitsAdvice) {
            Duration wait = reconnectWithin.plus(reconnectDelay());
            nextFix.cancel();
            nextFix = loop.schedule(wait, () -> sendPosition(walk, wait));
        }
    }

    private void send(Map<String, Object> frame) {
        counters.countSent();
        if (requireNonNull(attempt).unanswered++ == 0) {
            attempt.waitingSinceNanos = loop.clock().nanos();
        }
        attempt.socket.send(Json.write(frame));
    }

    private void leave(Consumer<ClientSocket> how) {
        presentSince = null;
        disconnect(how);
    }

    private void disconnect(Consumer<ClientSocket> how) {
        nextAction.cancel();
        nextFix.cancel();
        if (attempt != null) {
            how.accept(attempt.socket);
            attempt = null;
        }
    }

    private void connectAfter(Duration time, Runnable first) {
        nextAction = loop.schedule(time, () -> {
            first.run();
            connect();
        });
    }

    private Duration reconnectDelay() {
        return scaled(reconnectWithin, random.nextDouble());
    }

    private String state() {
        return away ? "away" : "online";
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    private static Duration scaled(Duration time, double factor) {
        return ofMillis(Math.round(time.toMillis() * factor));
    }

    /** One connection. Whatever arrives on it after the device has disconnected is ignored. */
    private final class Attempt implements ClientSocket.Listener {
        final ClientSocket socket = anyNode.dial(this);
        boolean welcomed;
        boolean located;
        boolean awaitsAdvice;

        @Nullable
        String room;

        int unanswered;
        long waitingSinceNanos;

        @Override
        public void received(String text) {
            whileCurrent(() -> onFrame(this, Json.read(text, Reply.class)));
        }

        @Override
        public void closed(int code, String reason) {
            whileCurrent(() -> {
                if (code != CLOSE_DRAINING) {
                    counters.countProblem("Closed with " + code + ": " + reason);
                }
                if (code == CLOSE_REMOVED) {
                    leave(ClientSocket::abort);
                    return;
                } else if (welcomed) {
                    counters.tell(seen -> seen.lostConnection(
                            SimulatedDevice.this, loop.clock().nanos()));
                } else if (code == CLOSE_TRY_LATER) {
                    counters.tell(Observation::helloRefused);
                }
                disconnect(ClientSocket::abort);
                connectAfter(reconnectDelay(), () -> {});
            });
        }

        private void whileCurrent(Runnable step) {
            loop.execute(() -> {
                if (equals(attempt)) {
                    step.run();
                }
            });
        }
    }
}
