package dev.muster.core.sim;

import static java.util.Objects.requireNonNull;

import dev.muster.core.auth.TokenSigner;
import dev.muster.core.model.Position;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One person in the {@link Stadium}. It moves on the stadium's loop, and receives frames on its socket's thread. */
final class Spectator {
    private static final String PREFIX = "fan-";

    /** The fields of a node's frames that a spectator acts on. */
    record Frame(
            String type, @Nullable Long nextMs, @Nullable List<Friend> friends) {}

    record Friend(String user, double latitude) {}

    private record Sent(double latitude, long dueNanos) {}

    /** Is told the first time that each position of a spectator reaches one of their friends. */
    interface DeliveryListener {
        void delivered(int sender, double latitude);
    }

    private final LongAdder frames;
    private final LongAdder problems;
    private final DeliveryListener deliveries;
    private final IntUnaryOperator friendIndex;
    private final int number;
    private final Position seat;

    /**
     * Each friend's latest latitude. The node resends every friend when this spectator moves, and those repeats must
     * not count.
     */
    private final double[] friendLatitudes;

    private CompletableFuture<Void> seated = new CompletableFuture<>();
    private @Nullable ClientSocket socket;

    /** Its latest position, or null if that one is not being measured. */
    private volatile @Nullable Sent sent;

    /**
     * Creates a spectator who is not connected yet.
     *
     * @param friendIndex maps another spectator's number to an index below {@code friends}, or to a negative for a stranger
     * @param frames counts the nearby frames received
     * @param problems counts error frames and unexpected closes
     */
    Spectator(
            int number,
            Position seat,
            int friends,
            IntUnaryOperator friendIndex,
            LongAdder frames,
            LongAdder problems,
            DeliveryListener deliveries) {
        this.friendIndex = friendIndex;
        this.frames = frames;
        this.problems = problems;
        this.deliveries = deliveries;
        this.number = number;
        this.seat = seat;
        friendLatitudes = new double[friends];
    }

    static UserId id(int number) {
        return new UserId(PREFIX + number);
    }

    /**
     * Connects and starts sharing. Completes when the node has accepted the first position. If the node refuses any step,
     * it fails, and may be called again.
     */
    CompletableFuture<Void> arrive(ClientSocket.Dialer node, TokenSigner signer) {
        leave();
        seated = new CompletableFuture<>();
        socket = node.dial(new Attempt(seated));
        socket.send(Json.write(
                Map.of("type", "hello", "token", signer.forUser(id(number), Duration.ofDays(1)), "device", "phone")));
        socket.send(Json.write(Map.of("type", "sharing", "enabled", true, "precision", "exact")));
        move(0, 0, 0, false);
        return seated;
    }

    boolean isSeated() {
        return seated.isDone() && !seated.isCompletedExceptionally() && socket != null;
    }

    void move(double north, double east, long dueNanos, boolean scored) {
        Position at = Population.shifted(seat, north, east);
        sent = scored ? new Sent(at.latitude(), dueNanos) : null;
        requireNonNull(socket)
                .send(Json.write(Map.of("type", "location", "latitude", at.latitude(), "longitude", at.longitude())));
    }

    OptionalLong dueNanosOf(double latitude) {
        Sent last = sent;
        return last != null && last.latitude() == latitude ? OptionalLong.of(last.dueNanos()) : OptionalLong.empty();
    }

    void leave() {
        if (socket != null) {
            socket.close();
            socket = null;
        }
    }

    private void onFriendPosition(Friend friend) {
        int sender =
                Integer.parseInt(friend.user(), PREFIX.length(), friend.user().length(), 10);
        int index = friendIndex.applyAsInt(sender);
        if (index >= 0 && friendLatitudes[index] != friend.latitude()) {
            friendLatitudes[index] = friend.latitude();
            deliveries.delivered(sender, friend.latitude());
        }
    }

    private final class Attempt implements ClientSocket.Listener {
        private final CompletableFuture<Void> outcome;

        Attempt(CompletableFuture<Void> outcome) {
            this.outcome = outcome;
        }

        @Override
        public void received(String text) {
            Frame frame = Json.read(text, Frame.class);
            if (frame.friends() != null) {
                frames.increment();
                frame.friends().forEach(Spectator.this::onFriendPosition);
            } else if (frame.type().equals("error")) {
                fail(text);
            } else if (frame.nextMs() != null) {
                outcome.complete(null);
            }
        }

        @Override
        public void closed(int code, String reason) {
            fail(reason);
        }

        private void fail(String why) {
            problems.increment();
            outcome.completeExceptionally(new Unavailable("A node refused " + id(number) + ": " + why));
        }
    }
}
