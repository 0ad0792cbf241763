package dev.muster.core.gateway;

import dev.muster.core.auth.Identity;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.LocationRequest;
import dev.muster.core.nearby.SharingRequest;
import dev.muster.core.nearby.Viewers;
import dev.muster.core.presence.Holding;
import dev.muster.core.presence.Watcher;
import dev.muster.core.threads.Mailbox;
import dev.muster.core.threads.MessageRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection after its welcome: what each frame means. It belongs to the node's loop. */
final class Session {
    private final Features features;
    private final Loop loop;
    private final Holding holding;
    private final Consumer<Frame> push;
    private final Runnable onTokenExpired;
    private final Viewers.View view;
    private final Mailbox mailbox;
    private @Nullable Watcher watcher;
    private Loop.@Nullable Timer tokenExpiry;
    private long tokenExpiresMillis;
    private long tokenIssuedSecond;
    private boolean closed;

    Session(Features features, Loop loop, Holding holding, Consumer<Frame> push, Runnable onTokenExpired) {
        this.features = features;
        this.loop = loop;
        this.holding = holding;
        this.push = push;
        this.onTokenExpired = onTokenExpired;
        view = features.nearby()
                .viewers()
                .open(user(), update -> push.accept(new Frame.Nearby(update.friends(), update.gone())));
        mailbox = features.messaging()
                .mailboxes()
                .open(
                        user(),
                        holding.claim().route().connectedAt(),
                        message -> push.accept(Frame.Delivered.of(message)));
    }

    /** Completes on the loop, with a token that no fence known by then refuses. */
    static CompletableFuture<Identity.User> identify(Features features, Loop loop, String token) {
        return loop.on(features.tokens().check(token)).thenApply(identity -> {
            if (!(identity instanceof Identity.User user)) {
                throw new Refusal(Refusal.Code.UNAUTHORIZED, "A socket needs a user's token, with no role or scope.");
            }
            features.fences().checkAgain(user);
            return user;
        });
    }

    Holding holding() {
        return holding;
    }

    /** A heartbeat or a pong. */
    void heard() {
        holding.heard();
        timeTokenIfShort();
    }

    /** Completes on the loop. */
    CompletableFuture<Frame> answer(Request request) {
        Frame ok = new Frame.Ok(request.id(), null, null);
        return switch (request.type()) {
            case "heartbeat" -> heartbeat(request.as(Request.Heartbeat.class)).thenApply(done -> ok);
            case "watch" -> watch(request.as(Request.Watch.class)).thenApply(done -> ok);
            case "token" -> renewToken(request.as(Request.Token.class)).thenApply(done -> ok);
            case "sharing" ->
                features.fences()
                        .guard(
                                List.of(user()),
                                () -> features.nearby().locations().share(user(), request.as(SharingRequest.class)))
                        .thenApply(done -> ok);
            case "location" ->
                features.nearby()
                        .fixes()
                        .locate(user(), request.as(LocationRequest.class))
                        .thenApply(wait -> new Frame.Ok(request.id(), wait.toMillis(), null));
            case "send" ->
                features.messaging()
                        .outbox()
                        .send(user(), request.as(Request.Send.class).thread(), request.as(MessageRequest.class))
                        .thenApply(seq -> new Frame.Ok(request.id(), null, seq));
            case "open" ->
                mailbox.open(request.as(Request.Open.class).threads()).thenApply(done -> ok);
            case "hello" -> throw Refusal.badInput("This connection has said hello already.");
            default ->
                throw Refusal.badInput("type must be one of heartbeat, watch, sharing, location, send, open, token.");
        };
    }

    boolean isTokenWithdrawn() {
        return features.fences().isWithdrawn(user(), Instant.ofEpochSecond(tokenIssuedSecond));
    }

    void useToken(Identity.User token) {
        tokenIssuedSecond = token.issued().getEpochSecond();
        tokenExpiresMillis = token.expires().toEpochMilli();
        cancelTokenExpiry();
        timeTokenIfShort();
    }

    void close() {
        closed = true;
        cancelTokenExpiry();
        view.close();
        mailbox.close();
        if (watcher != null) {
            watcher.close();
        }
    }

    private CompletableFuture<Void> heartbeat(Request.Heartbeat heartbeat) {
        return heartbeat.state() == null
                ? Futures.done()
                : holding.become(heartbeat.state().state());
    }

    private CompletableFuture<Void> watch(Request.Watch watch) {
        if (watcher == null) {
            watcher = features.watches().open(user(), users -> push.accept(new Frame.Presence(users)));
        }
        return watcher.watch(watch.users());
    }

    private CompletableFuture<Void> renewToken(Request.Token frame) {
        return identify(features, loop, frame.token()).thenAccept(fresh -> {
            if (!fresh.id().equals(user())) {
                throw new Refusal(Refusal.Code.FORBIDDEN, "This token is for another user.");
            }
            useToken(fresh);
        });
    }

    /** A session is heard or ended within a lease, so a token that lasts for two needs no timer yet. */
    private void timeTokenIfShort() {
        long left = tokenExpiresMillis - loop.clock().now().toEpochMilli();
        if (tokenExpiry == null
                && !closed
                && left < 2 * features.holdings().settings().lease().toMillis()) {
            tokenExpiry = loop.schedule(Duration.ofMillis(left), onTokenExpired);
        }
    }

    private void cancelTokenExpiry() {
        if (tokenExpiry != null) {
            tokenExpiry.cancel();
            tokenExpiry = null;
        }
    }

    private UserId user() {
        return holding.claim().user();
    }
}
