package dev.muster.core.sim;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.auth.TokenSigner;
import dev.muster.core.drills.ManualPhone;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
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

/** A {@link ManualPhone} that chats with one friend and shares its exact position. Its state belongs to its loop. */
final class ChatPhone implements ManualPhone {
    private static final Position START = new Position(38.7223, -9.1393);
    private static final int MAX_TOLD = 50;
    /** How far from each other they begin, as a share of how far they see. */
    private static final double APART = 0.8;

    /** The parts of a node's frames that it shows. */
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
    private final Deque<Notice> told = new ArrayDeque<>();
    private @Nullable Attempt call;
    private Loop.Timer beats = Loop.Timer.NONE;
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

    /** On the first node and the last. */
    static List<ManualPhone> pair(
            List<? extends ClientSocket.Dialer> nodes,
            SimulatedThreads.Opener opener,
            TokenSigner signer,
            double radius,
            Loop loop) {
        Friendship users = friendship();
        return List.of(
                new ChatPhone(
                        users.one(), users.other(), nodes.get(0), opener, signer, radius, loop, -APART * radius / 2),
                new ChatPhone(
                        users.other(),
                        users.one(),
                        nodes.get(nodes.size() - 1),
                        opener,
                        signer,
                        radius,
                        loop,
                        APART * radius / 2));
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
        step(() -> {
            wanted = state;
            if (call == null) {
                call = new Attempt();
                signal = Signal.CONNECTING;
                friendsMeters = null;
                send(Map.of(
                        "type", "hello", "token", signer.forUser(user, ofDays(7)), "device", "phone", "state", state));
                watch();
                send(Map.of("type", "sharing", "enabled", true, "precision", "exact"));
            }
            beat();
        });
    }

    @Override
    public void setChatting(boolean open) {
        step(() -> {
            chatting = open;
            watch();
        });
    }

    @Override
    public void say(String text) {
        loop.execute(() -> Futures.when(
                thread != null
                        ? completedFuture(thread)
                        : opener.open(new ThreadEditor.CreateRequest(List.of(user, friend), null)),
                opened -> step(() -> {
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
                failure -> step(() -> tell(Futures.message(failure)))));
    }

    @Override
    public void cutOff() {
        step(() -> end(Signal.CUT_OFF, ended -> ended.socket.abort()));
    }

    @Override
    public void hangUp() {
        step(() -> end(Signal.OFF, ended -> ended.socket.close()));
    }

    @Override
    public void moveTo(double toEast, double toNorth) {
        step(() -> {
            east = toEast;
            north = toNorth;
            beat();
        });
    }

    private void watch() {
        friendsState = chatting ? friendsState : "";
        send(Map.of("type", "watch", "users", chatting ? List.of(friend) : List.of()));
    }

    private void beat() {
        Position at = Population.shifted(START, north, east);
        send(Map.of("type", "heartbeat", "state", wanted));
        send(Map.of("type", "location", "latitude", at.latitude(), "longitude", at.longitude()));
    }

    private void heard(Frame frame) {
        signal = wanted == State.AWAY ? Signal.AWAY : Signal.ONLINE;
        if (frame.heartbeatMs() != null) {
            beats = loop.every(ofMillis(frame.heartbeatMs()), this::beat);
        }
        for (VisiblePresence seen : requireNonNullElse(frame.users(), List.<VisiblePresence>of())) {
            friendsState = seen.state().word();
            tell(friend + " is " + friendsState);
        }
        for (VisibleFriend near : requireNonNullElse(frame.friends(), List.<VisibleFriend>of())) {
            friendsMeters = near.meters();
            tell(String.format(Locale.US, "%s is %,d m away", friend, near.meters()));
        }
        if (frame.text() != null) {
            tell((user.equals(frame.from()) ? "You" : frame.from()) + ": " + frame.text());
        } else if (frame.message() != null) {
            tell(frame.message());
        }
        if (frame.gone() != null && !frame.gone().isEmpty()) {
            friendsMeters = null;
            tell(friend + " is no longer nearby");
        }
    }

    private void end(Signal now, Consumer<Attempt> how) {
        if (call != null) {
            how.accept(call);
            call = null;
            signal = now;
            beats.cancel();
        }
    }

    private void tell(String text) {
        told.push(new Notice(loop.clock().now(), text));
        if (told.size() > MAX_TOLD) {
            told.removeLast();
        }
    }

    private void send(Map<String, Object> frame) {
        if (call != null) {
            call.socket.send(Json.write(frame));
        }
    }

    private void step(Runnable step) {
        loop.execute(() -> {
            step.run();
            display = new Display(user, signal, chatting, east, north, friendsState, friendsMeters, List.copyOf(told));
        });
    }

    private final class Attempt implements ClientSocket.Listener {
        final ClientSocket socket = node.dial(this);

        @Override
        public void received(String text) {
            step(() -> {
                if (equals(call)) {
                    heard(Json.read(text, Frame.class));
                }
            });
        }

        @Override
        public void closed(int code, String reason) {
            step(() -> {
                if (equals(call)) {
                    tell("Closed with " + code + ". " + reason);
                    end(Signal.CUT_OFF, ended -> {});
                }
            });
        }
    }
}
