package dev.muster.core.gateway;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.auth.Identity;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.LocationRequest;
import dev.muster.core.nearby.SharingRequest;
import dev.muster.core.presence.DeviceLease;
import dev.muster.core.presence.WatchList;
import dev.muster.core.riders.follow.FollowList;
import dev.muster.core.rooms.MemberState;
import dev.muster.core.rooms.RoomList;
import dev.muster.core.telemetry.ClientCounts;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.telemetry.Timing;
import dev.muster.core.threads.Mailbox;
import dev.muster.core.threads.Message;
import dev.muster.core.threads.MessageRequest;
import dev.muster.core.threads.ThreadNotice;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection after its welcome: what each frame means. */
@LoopConfined
final class Session implements Mailbox.Listener {
    private final Features features;
    private final Loop loop;
    private final Telemetry telemetry;
    private final ClientCounts.Counter client;
    private final DeviceLease lease;
    private final Consumer<ServerFrame> push;
    private final Runnable onTokenExpired;
    private final Runnable closeNearby;
    private final Mailbox mailbox;
    private @Nullable WatchList watchList;
    private @Nullable RoomList roomList;
    private @Nullable FollowList followList;
    private @Nullable ReceiptPings receipts;
    private List<String> roomsClaim = List.of();
    private List<String> followClaim = List.of();
    private Loop.@Nullable Timer tokenExpiry;
    private long tokenExpiresMillis;
    private long tokenIssuedSecond;

    private boolean closed;

    Session(
            Features features,
            Loop loop,
            Telemetry telemetry,
            DeviceLease lease,
            Consumer<ServerFrame> push,
            Runnable onTokenExpired) {
        this.features = features;
        this.loop = loop;
        this.lease = lease;
        this.push = push;
        this.onTokenExpired = onTokenExpired;
        this.telemetry = telemetry;
        telemetry.move(Level.CONNECTIONS, 1);
        client = telemetry.clients().connected(lease.client());
        closeNearby = features.nearby()
                .open(user(), update -> push.accept(new ServerFrame.NearbyPush(update.friends(), update.gone())));
        mailbox = features.messaging()
                .mailboxes()
                .open(user(), lease.claim().route().connectedAt(), this);
    }

    /** Verifies a token, and checks it against the fences known at that moment. Completes on the loop. */
    static CompletableFuture<Identity.User> identify(Features features, Loop loop, String token) {
        return loop.on(features.tokens().check(token)).thenApply(identity -> {
            if (!(identity instanceof Identity.User user)) {
                throw new Refusal(Refusal.Code.UNAUTHORIZED, "A socket needs a user's token, with no role or scope.");
            }
            features.fences().checkAgain(user);
            return user;
        });
    }

    DeviceLease lease() {
        return lease;
    }

    /** A heartbeat or a pong. */
    void onHeartbeat() {
        lease.heartbeat();
        timeTokenIfShort();
    }

    /** Completes on the loop. */
    CompletableFuture<ServerFrame> answer(ClientFrame request) {
        ServerFrame ok = new ServerFrame.Ok(request.id(), null, null);
        return switch (request.type()) {
            case "heartbeat" ->
                heartbeat(request.as(ClientFrame.Heartbeat.class)).thenApply(done -> ok);
            case "watch" -> watch(request.as(ClientFrame.WatchUsers.class)).thenApply(done -> ok);
            case "token" -> renewToken(request.as(ClientFrame.FreshToken.class)).thenApply(done -> ok);
            case "sharing" ->
                features.nearby()
                        .share(user(), request.as(SharingRequest.class))
                        .thenApply(done -> ok);
            case "location" ->
                features.nearby()
                        .locate(user(), request.as(LocationRequest.class))
                        .thenApply(wait -> new ServerFrame.Ok(request.id(), wait.toMillis(), null));
            case "send" ->
                features.messaging()
                        .outbox()
                        .send(user(), request.as(ClientFrame.Send.class).thread(), request.as(MessageRequest.class))
                        .thenApply(seq -> new ServerFrame.Ok(request.id(), null, seq));
            case "open" ->
                mailbox.open(request.as(ClientFrame.Open.class).threads()).thenApply(done -> ok);
            case "join" -> join(request.as(ClientFrame.Join.class)).thenApply(done -> ok);
            case "leave" -> {
                rooms().leave(request.as(ClientFrame.Leave.class).room());
                yield completedFuture(ok);
            }
            case "follow" -> follow(request.as(ClientFrame.Follow.class)).thenApply(done -> ok);
            case "hello" -> throw Refusal.badInput("This connection has said hello already.");
            default ->
                throw Refusal.badInput(
                        "type must be one of heartbeat, watch, sharing, location, send, open, join, leave, follow, token.");
        };
    }

    boolean isTokenWithdrawn() {
        return features.fences().isWithdrawn(user(), Instant.ofEpochSecond(tokenIssuedSecond));
    }

    void useToken(Identity.User token) {
        tokenIssuedSecond = token.issued().getEpochSecond();
        tokenExpiresMillis = token.expires().toEpochMilli();
        roomsClaim = token.rooms();
        if (roomList != null) {
            roomList.claimChanged(roomsClaim);
        }
        followClaim = token.follow();
        if (followList != null) {
            followList.claimChanged(followClaim);
        }
        cancelTokenExpiry();
        timeTokenIfShort();
    }

    void close() {
        closed = true;
        telemetry.move(Level.CONNECTIONS, -1);
        client.disconnected();
        cancelTokenExpiry();
        closeNearby.run();
        mailbox.close();
        if (watchList != null) {
            watchList.close();
        }
        if (followList != null) {
            followList.close();
        }
        if (roomList != null) {
            roomList.socketClosed();
        }
    }

    void leaseEnded(boolean replaced) {
        if (roomList != null) {
            roomList.leaseEnded(replaced);
        }
    }

    @Override
    public void onNotice(ThreadNotice notice) {
        push.accept(new ServerFrame.ThreadPush(notice));
        if (roomList != null && notice.change() == ThreadNotice.Change.REMOVED) {
            roomList.removedFrom(notice.thread());
        }
    }

    @Override
    public void onMessage(Message message) {
        if (!mailbox.isCatchingUpOnAGroup()) {
            telemetry.pushDelay(
                    Timing.MESSAGE_DELAY,
                    user(),
                    Duration.between(message.at(), lease.clock().now()));
        }
        push.accept(ServerFrame.MessagePush.of(message));
        if (features.messaging().missed().isOn()) {
            receipts = receipts == null ? new ReceiptPings(loop, lease::ping) : receipts;
            receipts.messagePushed();
        }
    }

    private CompletableFuture<Void> join(ClientFrame.Join join) {
        return rooms().join(join.room(), MemberState.of(join.state()), roomsClaim);
    }

    private RoomList rooms() {
        if (roomList == null) {
            roomList = features.rooms()
                    .openList(
                            user(),
                            () -> !lease.left().isZero(),
                            update -> push.accept(new ServerFrame.RoomPush(update)),
                            names -> features.presence().recordRooms(lease.claim(), names));
        }
        return roomList;
    }

    private CompletableFuture<Void> heartbeat(ClientFrame.Heartbeat heartbeat) {
        return heartbeat.state() == null
                ? Futures.done()
                : lease.changeState(heartbeat.state().state());
    }

    private CompletableFuture<Void> watch(ClientFrame.WatchUsers watch) {
        if (watchList == null) {
            watchList = features.presence()
                    .openWatchList(user(), users -> push.accept(new ServerFrame.PresencePush(users)));
        }
        return watchList.watch(watch.users());
    }

    private CompletableFuture<Void> follow(ClientFrame.Follow follow) {
        if (followList == null) {
            followList =
                    features.following().openList(user(), update -> push.accept(new ServerFrame.RiderPush(update)));
        }
        return followList.follow(follow.riders(), followClaim, Boolean.TRUE.equals(follow.partial()));
    }

    private CompletableFuture<Void> renewToken(ClientFrame.FreshToken frame) {
        return identify(features, loop, frame.token()).thenAccept(fresh -> {
            if (!fresh.id().equals(user())) {
                throw new Refusal(Refusal.Code.FORBIDDEN, "This token is for another user.");
            }
            useToken(fresh);
        });
    }

    /**
     * Sets a timer only for a token that expires within two leases. Each heartbeat calls this again, and a session with
     * no heartbeat ends within one lease.
     */
    private void timeTokenIfShort() {
        long left = tokenExpiresMillis - loop.clock().millis();
        if (tokenExpiry == null
                && !closed
                && left < 2 * features.presence().settings().lease().toMillis()) {
            tokenExpiry = loop.schedule(Duration.ofMillis(left), onTokenExpired);
        }
    }

    private void cancelTokenExpiry() {
        if (tokenExpiry != null) {
            tokenExpiry.cancel();
            tokenExpiry = null;
        }
    }

    UserId user() {
        return lease.claim().user();
    }
}
