package dev.muster.core.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Identity;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.State;
import dev.muster.core.presence.Holder;
import dev.muster.core.presence.Holding;
import dev.muster.core.presence.Leases;
import dev.muster.core.presence.PresenceSettings;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.text.Json;
import java.util.Deque;
import java.util.LinkedList;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One client, from the opening of its wire to the close. Frames are handled one at a time and answered in order, so a
 * client may send several without waiting. Only a heartbeat acts on arrival, so that a slow answer cannot cost a lease.
 * It belongs to the node's loop.
 */
public final class Connection {
    private static final int MAX_WAITING_CHARS = 512 * 1024;
    /** What a waiting frame costs beyond its text, so that many small ones are bounded too. */
    private static final int FRAME_OVERHEAD = 1024;

    /** Nearly every frame is this one, so it is known by sight. */
    private static final String PLAIN_HEARTBEAT = "{\"type\":\"heartbeat\"}";

    private static final Frame OK = new Frame.Ok(null, null, null);
    private static final String PLAIN_OK = Json.write(OK);

    private final Gateway gateway;
    private final Wire wire;
    private final Allowance allowance;

    @SuppressWarnings("JdkObsolete") // It is nearly always empty, and then half the size of an ArrayDeque.
    private final Deque<String> waiting = new LinkedList<>();

    private Loop.Timer helloDeadline;
    private @Nullable Session session;
    private int waitingChars;
    private boolean busy;
    private boolean ended;
    private boolean endedCleanly;

    Connection(Gateway gateway, Wire wire) {
        this.gateway = gateway;
        this.wire = wire;
        allowance = new Allowance(gateway.limits(), gateway.loop().clock().nanos());
        helloDeadline = gateway.loop()
                .schedule(
                        gateway.limits().hello(),
                        () -> close(CloseCode.NO_HELLO, "No hello came in time (limits.hello)."));
    }

    public void received(String text) {
        if (ended) {
            return;
        } else if (!allowance.take(gateway.loop().clock().nanos())) {
            refuse(text, allowance.refusal());
        } else if (!busy && session != null && text.equals(PLAIN_HEARTBEAT)) {
            session.heard();
            wire.send(PLAIN_OK);
        } else if (!busy) {
            handle(text, true);
        } else if (waitingChars + cost(text) > MAX_WAITING_CHARS || !gateway.hold(cost(text))) {
            refuse(text, new Refusal(Refusal.Code.RATE_LIMITED, "Too many frames are waiting for an answer."));
        } else {
            waitingChars += cost(text);
            waiting.add(text);
            peek(text).ifPresent(this::hearIfHeartbeat);
        }
    }

    /** A binary frame, which is answered as any other that is not a JSON object. */
    public void receivedBinary() {
        received("");
    }

    public void ponged() {
        if (session != null && !ended && allowance.take(gateway.loop().clock().nanos())) {
            session.heard();
        }
    }

    /** The wire has closed. Clean means that the client said goodbye. */
    public void closed(boolean clean) {
        if (!ended) {
            endedCleanly = clean;
            end();
        }
    }

    /** Renews the lease and then closes. Answers with the lease, if there is one. */
    CompletableFuture<Optional<Holding>> drain() {
        Optional<Holding> holding = Optional.ofNullable(ended ? null : session).map(Session::holding);
        return holding.map(Holding::drained).orElseGet(Futures::done).handle((renewed, failure) -> {
            close(CloseCode.DRAINING, "This node is draining. Reconnect.");
            return holding;
        });
    }

    boolean isTokenWithdrawn() {
        return session != null && session.isTokenWithdrawn();
    }

    void closeAsWithdrawn() {
        close(CloseCode.BAD_TOKEN, "The token has been withdrawn.");
    }

    void close(CloseCode code, String reason) {
        if (!ended) {
            wire.close(code, reason);
            end();
        }
    }

    private void handle(String text, boolean justArrived) {
        busy = true;
        Session current = session;
        if (current == null) {
            helloDeadline.cancel();
            helloDeadline = Loop.Timer.NONE;
            Futures.when(Futures.attempt(() -> hello(Request.parse(text))), welcomed -> next(), this::turnAway);
            return;
        }
        CompletableFuture<Frame> answer = Futures.attempt(() -> {
            Request request = Request.parse(text);
            if (justArrived) {
                hearIfHeartbeat(request);
            }
            return current.answer(request);
        });
        Futures.when(answer, this::answered, failure -> answered(Frame.Problem.of(idIn(text), failure)));
    }

    private void answered(Frame frame) {
        send(frame);
        next();
    }

    private void next() {
        busy = !waiting.isEmpty();
        if (busy) {
            gateway.loop().execute(() -> {
                String text = waiting.poll();
                if (text != null) {
                    waitingChars -= cost(text);
                    gateway.letGo(cost(text));
                    handle(text, false);
                }
            });
        }
    }

    private void hearIfHeartbeat(Request request) {
        if (session != null && request.type().equals("heartbeat") && request.isValid(Request.Heartbeat.class)) {
            session.heard();
        }
    }

    private CompletableFuture<Void> hello(Request request) {
        if (!request.type().equals("hello")) {
            throw Refusal.badInput("The first frame must be hello.");
        }
        Request.Hello hello = request.as(Request.Hello.class);
        State state = hello.state() == null ? State.ONLINE : hello.state().state();
        Features features = gateway.features();
        return Session.identify(features, gateway.loop(), hello.token())
                .thenCompose(user -> features.holdings()
                        .take(user.id(), hello.device(), state, new AsHolder())
                        .thenAccept(holding -> welcome(request, user, holding)));
    }

    private void welcome(Request hello, Identity.User user, Holding holding) {
        // While the lease was being taken there was no session, so a withdrawal then passed this connection by.
        if (gateway.features().fences().isWithdrawn(user.id(), user.issued())) {
            closeAsWithdrawn();
        }
        if (ended) {
            letGoOf(holding);
            return;
        }
        PresenceSettings settings = gateway.features().holdings().settings();
        Leases.Claim claim = holding.claim();
        send(new Frame.Welcome(
                hello.id(),
                claim.user(),
                claim.device(),
                claim.route().node().name(),
                settings.heartbeat().toMillis(),
                settings.lease().toMillis()));
        gateway.telemetry().move(Level.CONNECTIONS, 1);
        session = new Session(
                gateway.features(),
                gateway.loop(),
                holding,
                this::push,
                () -> close(CloseCode.BAD_TOKEN, "The token has expired."));
        session.useToken(user);
    }

    private void turnAway(Throwable failure) {
        CloseCode code = CloseCode.TRY_LATER;
        if (failure instanceof Refusal refusal && refusal.code() != Refusal.Code.FORBIDDEN) {
            code = refusal.code() == Refusal.Code.UNAUTHORIZED ? CloseCode.BAD_TOKEN : CloseCode.NO_HELLO;
        }
        close(code, Frame.Problem.of(null, failure).message());
    }

    private void refuse(String text, Refusal refusal) {
        gateway.telemetry().count(Count.FRAMES_REFUSED);
        send(Frame.Problem.of(idIn(text), refusal));
    }

    private void push(Frame frame) {
        gateway.telemetry().count(Count.PUSHES);
        if (!ended) {
            wire.send(gateway.pushes().textOf(frame));
        }
    }

    private void send(Frame frame) {
        if (!ended) {
            wire.send(frame.equals(OK) ? PLAIN_OK : Json.write(frame));
        }
    }

    private void end() {
        ended = true;
        helloDeadline.cancel();
        waiting.clear();
        gateway.letGo(waitingChars);
        gateway.forget(this);
        if (session != null) {
            gateway.telemetry().move(Level.CONNECTIONS, -1);
            session.close();
            letGoOf(session.holding());
        }
    }

    private void letGoOf(Holding holding) {
        if (endedCleanly) {
            holding.closed();
        } else {
            holding.broken();
        }
    }

    private static int cost(String text) {
        return text.length() + FRAME_OVERHEAD;
    }

    private static @Nullable JsonNode idIn(String text) {
        return peek(text).map(Request::id).orElse(null);
    }

    private static Optional<Request> peek(String text) {
        try {
            return Optional.of(Request.parse(text));
        } catch (Refusal unreadable) {
            return Optional.empty();
        }
    }

    private final class AsHolder implements Holder {
        @Override
        public void ping() {
            if (!ended) {
                wire.ping();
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
                            "devices per user",
                            gateway.features().holdings().settings().maxDevices(),
                            "limits.devices");
                    send(Frame.Problem.of(null, refusal));
                    close(CloseCode.TRY_LATER, Futures.message(refusal));
                }
            }
        }
    }
}
