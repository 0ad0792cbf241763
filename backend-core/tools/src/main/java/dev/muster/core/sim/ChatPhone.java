package dev.muster.core.sim;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.auth.TokenSigner;
import dev.muster.core.drills.ManualPhone;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Position;
import dev.muster.core.model.State;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.VisibleFriend;
import dev.muster.core.people.Friendship;
import dev.muster.core.presence.VisiblePresence;
import dev.muster.core.text.Json;
import dev.muster.core.threads.ThreadEditor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@link ManualPhone} that chats with one friend and shares its exact position.  */
@LoopConfined
final class ChatPhone implements ManualPhone {
    private static final Position START = new Position(38.7223, -9.1393);
    private static final int MAX_NOTICES = 50;
    /** How far apart the two phones start, as a fraction of the nearby radius. */
    private static final double START_DISTANCE = 0.8;

    /** The fields of a node's frames that the phone displays. */
    record Frame(
            @Nullable Long heartbeatMs,
            @Nullable List<VisiblePresence> users,
            @Nullable List<VisibleFriend> friends,
            @Nullable List<UserId> gone,
            @Nullable UserId from,
            @Nullable String text,
            @Nullable String message) {}

    private final UserId user;
    private final UserId friend;
    private final ClientSocket.Dialer node;
    private final SimulatedThreads.Opener opener;
    private final TokenSigner signer;
    private final double radius;
    private final Loop loop;
    private final Deque<Notice> notices = new ArrayDeque<>();
    private @Nullable Attempt attempt;
    private Loop.Timer heartbeats = Loop.Timer.NONE;
    private Signal signal = Signal.OFF;
    private State wanted = State.ONLINE;
    private @Nullable ThreadId thread;
    private boolean chatting;
    private double east;
    private double north;
    private String friendsState = "";
    private @Nullable Long friendsMeters;
    private volatile Display display;

    private ChatPhone(
            UserId user,
            UserId friend,
            ClientSocket.Dialer node,
            SimulatedThreads.Opener opener,
            TokenSigner signer,
            double radius,
            Loop loop,
            double east) {
        this.user = user;
        this.friend = friend;
        this.node = node;
        this.opener = opener;
        this.signer = signer;
        this.radius = radius;
        this.loop = loop;
        this.east = east;
        display = new Display(user, signal, false, east, north, friendsState, null, List.of());
    }

    static Friendship friendship() {
        return new Friendship(new UserId("left-phone"), new UserId("right-phone"));
    }

    /** Returns two friends' phones: one connects to the first node, and the other to the last. */
    static List<ManualPhone> pair(
            List<? extends ClientSocket.Dialer> nodes,
            SimulatedThreads.Opener opener,
            TokenSigner signer,
            double radius,
            Loop loop) {
        Friendship users = friendship();
        return List.of(
                new ChatPhone(
                        users.one(),
                        users.other(),
                        nodes.get(0),
                        opener,
                        signer,
                        radius,
                        loop,
                        -START_DISTANCE * radius / 2),
                new ChatPhone(
                        users.other(),
                        users.one(),
                        nodes.get(nodes.size() - 1),
                        opener,
                        signer,
                        radius,
                        loop,
                        START_DISTANCE * radius / 2));
    }

    @Override
    public Display display() {
        return display;
    }

    @Override
    public double radius() {
        return radius;
    }

    @Override
    public void become(State state) {
        update(() -> {
            wanted = state;
            if (attempt == null) {
                attempt = new Attempt();
                signal = Signal.CONNECTING;
                friendsMeters = null;
                send(Map.of(
                        "type", "hello", "token", signer.forUser(user, ofDays(7)), "device", "phone", "state", state));
                sendWatchList();
                send(Map.of("type", "sharing", "enabled", true, "precision", "exact"));
            }
            sendHeartbeatAndPosition();
        });
    }

    @Override
    public void setChatting(boolean open) {
        update(() -> {
            chatting = open;
            sendWatchList();
        });
    }

    @Override
    public void say(String text) {
        loop.execute(() -> Futures.when(
                thread != null
                        ? completedFuture(thread)
                        : opener.open(new ThreadEditor.CreateRequest(List.of(user, friend), null)),
                opened -> update(() -> {
                    thread = opened;
                    send(Map.of(
                            "type",
                            "send",
                            "thread",
                            opened,
                            "clientId",
                            loop.clock().now().toString(),
                            "text",
                            text));
                }),
                failure -> update(() -> addNotice(Futures.message(failure)))));
    }

    @Override
    public void cutOff() {
        update(() -> disconnect(Signal.CUT_OFF, ended -> ended.socket.abort()));
    }

    @Override
    public void hangUp() {
        update(() -> disconnect(Signal.OFF, ended -> ended.socket.close()));
    }

    @Override
    public void moveTo(double toEast, double toNorth) {
        update(() -> {
            east = toEast;
            north = toNorth;
            sendHeartbeatAndPosition();
        });
    }

    private void sendWatchList() {
        friendsState = chatting ? friendsState : "";
        send(Map.of("type", "watch", "users", chatting ? List.of(friend) : List.of()));
    }

    private void sendHeartbeatAndPosition() {
        Position at = Population.shifted(START, north, east);
        send(Map.of("type", "heartbeat", "state", wanted));
        send(Map.of("type", "location", "latitude", at.latitude(), "longitude", at.longitude()));
    }

    private void onFrame(Frame frame) {
        signal = wanted == State.AWAY ? Signal.AWAY : Signal.ONLINE;
        if (frame.heartbeatMs() != null) {
            heartbeats = loop.every(ofMillis(frame.heartbeatMs()), this::sendHeartbeatAndPosition);
        }
        for (VisiblePresence seen : requireNonNullElse(frame.users(), List.<VisiblePresence>of())) {
            friendsState = seen.state().word();
            addNotice(friend + " is " + friendsState);
        }
        for (VisibleFriend near : requireNonNullElse(frame.friends(), List.<VisibleFriend>of())) {
            friendsMeters = near.meters();
            addNotice(String.format(Locale.US, "%s is %,d m away", friend, near.meters()));
        }
        if (frame.text() != null) {
            addNotice((user.equals(frame.from()) ? "You" : frame.from()) + ": " + frame.text());
        } else if (frame.message() != null) {
            addNotice(frame.message());
        }
        if (frame.gone() != null && !frame.gone().isEmpty()) {
            friendsMeters = null;
            addNotice(friend + " is no longer nearby");
        }
    }

    private void disconnect(Signal now, Consumer<Attempt> how) {
        if (attempt != null) {
            how.accept(attempt);
            attempt = null;
            signal = now;
            heartbeats.cancel();
        }
    }

    private void addNotice(String text) {
        notices.push(new Notice(loop.clock().now(), text));
        if (notices.size() > MAX_NOTICES) {
            notices.removeLast();
        }
    }

    private void send(Map<String, Object> frame) {
        if (attempt != null) {
            attempt.socket.send(Json.write(frame));
        }
    }

    private void update(Runnable change) {
        loop.execute(() -> {
            change.run();
            display =
                    new Display(user, signal, chatting, east, north, friendsState, friendsMeters, List.copyOf(notices));
        });
    }

    private final class Attempt implements ClientSocket.Listener {
        final ClientSocket socket = node.dial(this);

        @Override
        public void received(String text) {
            update(() -> {
                if (equals(attempt)) {
                    onFrame(Json.read(text, Frame.class));
                }
            });
        }

        @Override
        public void closed(int code, String reason) {
            update(() -> {
                if (equals(attempt)) {
                    addNotice("Closed with " + code + ". " + reason);
                    disconnect(Signal.CUT_OFF, ended -> {});
                }
            });
        }
    }
}
