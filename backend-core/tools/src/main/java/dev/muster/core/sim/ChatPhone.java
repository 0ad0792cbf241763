package dev.muster.core.sim;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.drills.ManualPhone;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Position;
import dev.muster.core.model.State;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.nearby.VisibleFriend;
import dev.muster.core.presence.VisiblePresence;
import dev.muster.core.text.Json;
import dev.muster.core.threads.ThreadEditor;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@link ManualPhone} that watches its friends, chats with one of them, and shares its exact position. */
@LoopConfined
final class ChatPhone implements ManualPhone {
    private static final int MAX_MESSAGES = 50;
    private static final Duration READS_WAITS_EVERY = ofMillis(250);

    /** {@code friends} gives each friend's name, and starts with {@code partner}, who has the other phone. */
    record Owner(UserId user, String name, UserId partner, Map<UserId, String> friends) {}

    /** The fields of a node's frames that the phone displays. */
    record Frame(
            @Nullable Long heartbeatMs,
            @Nullable String node,
            @Nullable List<VisiblePresence> users,
            @Nullable List<VisibleFriend> friends,
            @Nullable List<UserId> gone,
            @Nullable Long seq,
            @Nullable UserId from,
            @Nullable String text,
            @Nullable String message) {}

    private final Owner owner;
    private final ScriptedClient.Network network;
    private final ThreadService threadService;
    private final WaitReader waitReader;
    private final double radius;
    private final Loop loop;
    private final NavigableMap<Long, Message> messages = new TreeMap<>();
    private final Map<UserId, VisiblePresence> presence = new HashMap<>();
    private final Map<UserId, VisibleFriend> nearby = new HashMap<>();
    private @Nullable Attempt attempt;
    private Loop.Timer heartbeats = Loop.Timer.NONE;
    private Signal signal = Signal.OFF;
    private State wanted = State.ONLINE;
    private @Nullable ThreadId thread;
    private Position position;
    private String node = "";
    private String problem = "";
    private @Nullable Waits waits = Waits.NONE;
    private boolean readingWaits;
    private volatile Display display;

    ChatPhone(
            Owner owner,
            ScriptedClient.Network network,
            ThreadService threadService,
            WaitReader waitReader,
            double radius,
            Position position) {
        this.owner = owner;
        this.network = network;
        this.threadService = threadService;
        this.waitReader = waitReader;
        this.radius = radius;
        this.position = position;
        loop = network.loop();
        display = currentDisplay();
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
            problem = "";
            if (attempt == null) {
                connect();
            }
            sendHeartbeatAndPosition();
        });
    }

    @Override
    public void say(String text) {
        update(() -> {
            problem = "";
            Futures.when(
                    thread(),
                    opened -> update(() -> {
                        thread = opened;
                        String clientId = loop.clock().now().toString();
                        send(Map.of("type", "send", "thread", opened, "clientId", clientId, "text", text));
                    }),
                    failure -> update(() -> problem = Futures.message(failure)));
        });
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
    public void moveTo(Position to) {
        update(() -> {
            position = to;
            sendHeartbeatAndPosition();
        });
    }

    private void connect() {
        attempt = new Attempt();
        signal = Signal.CONNECTING;
        presence.clear();
        nearby.clear();
        String token = network.signer().forUser(owner.user(), ofDays(7));
        send(Map.of("type", "hello", "token", token, "device", "phone", "state", wanted, "client", "ios/4.2.1"));
        send(Map.of("type", "watch", "users", owner.friends().keySet()));
        send(Map.of("type", "sharing", "enabled", true, "precision", "exact"));
        if (!readingWaits) {
            readWaits();
        }
    }

    /** Goes on for as long as the phone is connected or has a lease. */
    private void readWaits() {
        readingWaits = attempt != null || !Waits.NONE.equals(waits);
        if (readingWaits) {
            Consumer<@Nullable Waits> show = read -> update(() -> {
                waits = read;
                loop.schedule(READS_WAITS_EVERY, this::readWaits);
            });
            Futures.when(
                    waitReader.read(
                            owner.user(),
                            owner.partner(),
                            attempt == null ? null : friend(owner.partner(), "").state(),
                            waits == null ? null : waits.debounce()),
                    show,
                    failure -> show.accept(null));
        }
    }

    private void sendHeartbeatAndPosition() {
        send(Map.of("type", "heartbeat", "state", wanted));
        send(Map.of("type", "location", "latitude", position.latitude(), "longitude", position.longitude()));
    }

    private void onFrame(Frame frame) {
        signal = wanted == State.AWAY ? Signal.AWAY : Signal.ONLINE;
        if (frame.heartbeatMs() != null) {
            node = requireNonNullElse(frame.node(), "");
            heartbeats = loop.every(ofMillis(frame.heartbeatMs()), this::sendHeartbeatAndPosition);
            catchUp();
        }
        requireNonNullElse(frame.users(), List.<VisiblePresence>of()).forEach(seen -> presence.put(seen.user(), seen));
        requireNonNullElse(frame.friends(), List.<VisibleFriend>of()).forEach(near -> nearby.put(near.user(), near));
        requireNonNullElse(frame.gone(), List.<UserId>of()).forEach(nearby::remove);
        if (frame.text() != null && frame.seq() != null) {
            show(frame.seq(), frame.from(), frame.text());
        } else if (frame.message() != null) {
            problem = frame.message();
        }
    }

    /** Messages are pushed only while it is connected, so it reads those that it missed, as any app must. */
    private void catchUp() {
        Futures.when(
                thread().thenCompose(opened -> threadService.latest(opened, MAX_MESSAGES)),
                read -> update(
                        () -> read.messages().forEach(missed -> show(missed.seq(), missed.from(), missed.text()))),
                failure -> update(() -> problem = Futures.message(failure)));
    }

    private CompletableFuture<ThreadId> thread() {
        return thread != null
                ? completedFuture(thread)
                : threadService.open(new ThreadEditor.CreateRequest(List.of(owner.user(), owner.partner()), null));
    }

    private void show(long seq, @Nullable UserId from, String text) {
        messages.put(seq, new Message(owner.user().equals(from), text));
        if (messages.size() > MAX_MESSAGES) {
            messages.pollFirstEntry();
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

    private void send(Map<String, Object> frame) {
        if (attempt != null) {
            attempt.socket.send(Json.write(frame));
        }
    }

    private void update(Runnable change) {
        loop.execute(() -> {
            change.run();
            display = currentDisplay();
        });
    }

    private Display currentDisplay() {
        List<Friend> friends = owner.friends().entrySet().stream()
                .map(named -> friend(named.getKey(), named.getValue()))
                .toList();
        return new Display(
                owner.user(),
                owner.name(),
                signal,
                node,
                position,
                friends,
                List.copyOf(messages.values()),
                problem,
                waits);
    }

    private Friend friend(UserId user, String name) {
        VisiblePresence seen = presence.get(user);
        VisibleFriend near = nearby.get(user);
        return new Friend(
                user,
                name,
                seen == null
                        ? null
                        : WireEnum.parse(State.class, seen.state().word()).orElse(null),
                seen == null ? null : seen.lastSeen(),
                near == null ? null : new Position(near.latitude(), near.longitude()),
                near == null ? null : near.meters());
    }

    private final class Attempt implements ClientSocket.Listener {
        final ClientSocket socket = network.anyNode().dial(this);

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
                    problem = "Closed with " + code + ". " + reason;
                    disconnect(Signal.CUT_OFF, ended -> {});
                }
            });
        }
    }
}
