package dev.muster.core.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Identity;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.presence.DeviceLease;
import dev.muster.core.presence.LeaseOwner;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.PresenceSettings;
import dev.muster.core.shard.Priority;
import dev.muster.core.shard.Scheduler;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Harm;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Ranking;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.Deque;
import java.util.LinkedList;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One client, from the opening of its socket to the close. Frames are handled one at a time and answered in order, so a
 * client may send several without waiting. Only a heartbeat takes effect on arrival, so that a slow answer to an
 * earlier frame cannot cost the lease.
 */
@LoopConfined
public final class Connection {
    private static final int MAX_WAITING_CHARS = 512 * 1024;
    /** What a waiting frame costs beyond its text, so that many small ones are bounded too. */
    private static final int FRAME_OVERHEAD = 1024;

    private static final int HELLO_STEPS = 10;

    /** Many clients send exactly this text, so it is recognised without parsing. */
    private static final String PLAIN_HEARTBEAT = "{\"type\":\"heartbeat\"}";

    private final Features features;

    private final NodeBudgets budget;
    private final PushEncoder pushes;
    private final Loop loop;
    private final Telemetry telemetry;
    private final Consumer<Connection> onEnded;
    private final Transport transport;
    private final FrameRateLimit rateLimit;

    @SuppressWarnings("JdkObsolete") // It is nearly always empty, and then half the size of an ArrayDeque.
    private final Deque<String> waiting = new LinkedList<>();

    private Loop.Timer helloDeadline = Loop.Timer.NONE;
    private @Nullable Session session;
    private int waitingChars;
    private boolean busy;
    private boolean ended;
    private boolean endedCleanly;

    Connection(
            Transport transport,
            Features features,
            GatewayLimits limits,
            NodeBudgets budget,
            PushEncoder pushes,
            Loop loop,
            Telemetry telemetry,
            Consumer<Connection> onEnded) {
        this.features = features;

        this.budget = budget;
        this.pushes = pushes;
        this.loop = loop;
        this.telemetry = telemetry;
        this.onEnded = onEnded;
        this.transport = transport;
        rateLimit = new FrameRateLimit(limits, loop.clock().nanos());
        awaitHello(limits.hello().dividedBy(HELLO_STEPS), HELLO_STEPS);
    }

    /**
     * Counts the time in steps, so that a stall of the node uses up only one. A single timer could fire with the hello
     * still unread in the socket, and this close code tells a client never to come back.
     */
    private void awaitHello(Duration step, int stepsLeft) {
        if (stepsLeft == 0) {
            close(CloseCode.BAD_HELLO, "No hello came in time (limits.hello).");
        } else {
            helloDeadline = loop.schedule(step, () -> awaitHello(step, stepsLeft - 1));
        }
    }

    public void received(String text) {
        if (ended) {
            return;
        } else if (!rateLimit.take(loop.clock().nanos())) {
            refuse(text, rateLimit.refusal());
        } else if (!busy && session != null && text.equals(PLAIN_HEARTBEAT)) {
            session.onHeartbeat();
            transport.send(ServerFrame.Ok.textFor(null));
        } else if (!busy) {
            handle(text, true);
        } else if (waitingChars + cost(text) > MAX_WAITING_CHARS || !budget.reserveChars(cost(text))) {
            refuse(text, new Refusal(Refusal.Code.RATE_LIMITED, "Too many frames are waiting for an answer."));
        } else {
            waitingChars += cost(text);
            waiting.add(text);
            peek(text).ifPresent(this::renewIfHeartbeat);
        }
    }

    /** A binary frame, which is answered as any other that is not a JSON object. */
    public void receivedBinary() {
        received("");
    }

    public void ponged() {
        if (session == null || ended) {
            return;
        }
        if (rateLimit.take(loop.clock().nanos())) {
            session.onHeartbeat();
        } else {
            countRateLimited();
        }
    }

    /** The socket has closed. {@code clean} means that the client sent a normal close frame. */
    public void closed(boolean clean) {
        if (!ended) {
            endedCleanly = clean;
            end();
        }
    }

    /** Renews the lease and then closes. Returns the lease, if there is one. */
    CompletableFuture<Optional<DeviceLease>> drain() {
        Optional<DeviceLease> lease =
                Optional.ofNullable(ended ? null : session).map(Session::lease);
        return telemetry
                .failures(BackgroundWork.LEASE_WRITE)
                .tolerate(lease.map(DeviceLease::drained).orElseGet(Futures::done))
                .thenApply(renewed -> {
                    close(CloseCode.DRAINING, "This node is draining. Reconnect.");
                    return lease;
                });
    }

    private void closeAsWithdrawn() {
        close(CloseCode.BAD_TOKEN, "The token has been withdrawn.");
    }

    void close(CloseCode code, String reason) {
        if (!ended) {
            transport.close(code, reason);
            end();
        }
    }

    private void handle(String text, boolean justArrived) {
        busy = true;
        Session current = session;
        if (current == null) {
            helloDeadline.cancel();
            helloDeadline = Loop.Timer.NONE;
            Futures.when(
                    Futures.attempt(() -> hello(ClientFrame.parse(text))),
                    welcomed -> next(),
                    failure -> refuseHello(text, failure));
            return;
        }
        ClientFrame parsed = peek(text).orElse(null);
        if (parsed != null && justArrived && parsed.isBareHeartbeat()) {
            current.onHeartbeat();
            transport.send(ServerFrame.Ok.textFor(parsed.id()));
            next();
            return;
        }
        telemetry.users().count(Ranking.TRAFFIC, current.user());
        CompletableFuture<ServerFrame> answer = Futures.attempt(() -> {
            // A frame that cannot be read is parsed again, for the refusal that says why.
            ClientFrame request = parsed == null ? ClientFrame.parse(text) : parsed;
            if (justArrived) {
                renewIfHeartbeat(request);
            }
            return current.answer(request);
        });
        Futures.when(telemetry.during(Level.REQUESTS_RUNNING, answer), this::answered, failure -> {
            telemetry.users().count(Ranking.REFUSALS, current.user());
            answered(ServerFrame.Failure.of(idIn(text), failure));
        });
    }

    private void answered(ServerFrame frame) {
        send(frame);
        next();
    }

    private void next() {
        busy = !waiting.isEmpty();
        if (busy) {
            loop.execute(() -> {
                String text = waiting.poll();
                if (text != null) {
                    waitingChars -= cost(text);
                    budget.releaseChars(cost(text));
                    handle(text, false);
                }
            });
        }
    }

    private void renewIfHeartbeat(ClientFrame request) {
        if (session != null && request.type().equals("heartbeat") && request.isValid(ClientFrame.Heartbeat.class)) {
            session.onHeartbeat();
        }
    }

    private CompletableFuture<Void> hello(ClientFrame request) {
        if (!request.type().equals("hello")) {
            throw Refusal.badInput("The first frame must be hello.");
        }
        ClientFrame.Hello hello = request.as(ClientFrame.Hello.class);
        State state = hello.state() == null ? State.ONLINE : hello.state().state();

        return Session.identify(features, loop, hello.token())
                .thenCompose(user -> features.scheduler()
                        .run(Priority.HELLO, user.id(), () -> takeLease(user, hello, state))
                        .whenComplete((lease, failure) -> {
                            if (failure != null) {
                                telemetry.users().count(Ranking.REFUSALS, user.id());
                                telemetry.users().hurt(Harm.HELLO_REFUSED, user.id());
                            }
                        })
                        .thenAccept(lease -> welcome(request, user, lease)));
    }

    /** The hello may have waited for its turn, so the user may have been fenced meanwhile. */
    private CompletableFuture<DeviceLease> takeLease(Identity.User user, ClientFrame.Hello hello, State state) {
        features.fences().checkAgain(user);
        return features.presence().takeLease(user.id(), hello.device(), hello.client(), state, new AsLeaseOwner());
    }

    private void welcome(ClientFrame hello, Identity.User user, DeviceLease lease) {
        // A withdrawal closes sessions. One that arrived while the lease was being taken found none here, so check
        // again.
        if (features.fences().isWithdrawn(user.id(), user.issued())) {
            closeAsWithdrawn();
        }
        if (ended) {
            releaseLease(lease);
            return;
        }
        PresenceSettings settings = features.presence().settings();
        LeaseStore.Claim claim = lease.claim();
        send(new ServerFrame.Welcome(
                hello.id(),
                claim.user(),
                claim.device(),
                claim.route().node().name(),
                settings.heartbeat().toMillis(),
                settings.lease().toMillis()));
        session = new Session(
                features,
                loop,
                telemetry,
                lease,
                this::push,
                () -> close(CloseCode.BAD_TOKEN, "The token has expired."));
        session.useToken(user);
    }

    private void refuseHello(String text, Throwable failure) {
        if (failure instanceof Unavailable passing) {
            telemetry.count(Count.HELLOS_REFUSED);
            send(ServerFrame.Failure.of(idIn(text), failure)
                    .withRetryAfter(passing.retryAfter().isZero() ? Scheduler.retryAfter(loop) : passing.retryAfter()));
        }
        CloseCode code = CloseCode.TRY_LATER;
        if (failure instanceof Refusal refusal && refusal.code() != Refusal.Code.FORBIDDEN) {
            code = refusal.code() == Refusal.Code.UNAUTHORIZED ? CloseCode.BAD_TOKEN : CloseCode.BAD_HELLO;
        }
        close(code, ServerFrame.Failure.of(null, failure).message());
    }

    private void refuse(String text, Refusal refusal) {
        countRateLimited();
        send(ServerFrame.Failure.of(idIn(text), refusal));
    }

    private void countRateLimited() {
        telemetry.count(Count.FRAMES_REFUSED);
        if (session != null) {
            telemetry.users().rateLimited(session.user());
        }
    }

    private void push(ServerFrame frame) {
        telemetry.count(Count.PUSHES);
        if (!ended) {
            transport.send(pushes.textOf(frame));
        }
    }

    private void send(ServerFrame frame) {
        if (!ended) {
            transport.send(frame.json());
        }
    }

    private void end() {
        ended = true;
        helloDeadline.cancel();
        waiting.clear();
        budget.releaseChars(waitingChars);
        onEnded.accept(this);
        if (session != null) {

            session.close();
            releaseLease(session.lease());
        }
    }

    private void releaseLease(DeviceLease lease) {
        if (endedCleanly) {
            lease.closed();
        } else {
            lease.broken();
        }
    }

    private static int cost(String text) {
        return text.length() + FRAME_OVERHEAD;
    }

    private static @Nullable JsonNode idIn(String text) {
        return peek(text).map(ClientFrame::id).orElse(null);
    }

    private static Optional<ClientFrame> peek(String text) {
        try {
            return Optional.of(ClientFrame.parse(text));
        } catch (Refusal unreadable) {
            return Optional.empty();
        }
    }

    private final class AsLeaseOwner implements LeaseOwner {
        @Override
        public void checkToken() {
            if (session != null && session.isTokenWithdrawn()) {
                closeAsWithdrawn();
            }
        }

        @Override
        public void leaseEnded(boolean replaced) {
            if (session != null) {
                session.leaseEnded(replaced);
            }
        }

        @Override
        public void ping() {
            if (!ended) {
                transport.ping();
            }
        }

        @Override
        public void end(End why) {
            switch (why) {
                case REPLACED -> close(CloseCode.REPLACED, "A newer connection of this device has the lease.");
                case EXPIRED -> close(CloseCode.LEASE_RAN_OUT, "No heartbeat came for a whole lease.");
                case REMOVED -> close(CloseCode.REMOVED, "An operator removed this connection.");
                case CROWDED_OUT -> {
                    Refusal refusal = Refusal.pastLimit(
                            "devices per user", features.presence().settings().maxDevices(), "limits.devices");
                    send(ServerFrame.Failure.of(null, refusal));
                    close(CloseCode.TRY_LATER, Futures.message(refusal));
                }
            }
        }
    }
}
