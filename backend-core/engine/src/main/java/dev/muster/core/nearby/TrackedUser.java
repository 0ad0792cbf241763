package dev.muster.core.nearby;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a node knows of one user's position and rules, kept from moves that it hears and from reads. Older versions are
 * ignored, and the position expires by the node's own timer. It belongs to the node's loop.
 */
final class TrackedUser {
    private static final Duration READ_AGAIN_AFTER = ofSeconds(1);

    private final ViewerIndex node;
    private final UserId user;
    private final Runnable onChange;
    private final SingleFlight<Void> read;
    private PositionUpdate update;
    private String cell = "";
    private @Nullable VersionedRules rules;
    private boolean hasRules;
    private boolean unreadable;
    private long movesHeard;
    private boolean closed;
    private Loop.Timer expiry = Loop.Timer.NONE;
    private Loop.Timer readAgain = Loop.Timer.NONE;

    TrackedUser(ViewerIndex node, UserId user, Runnable onChange) {
        this.node = node;
        this.user = user;
        this.onChange = onChange;
        update = new PositionUpdate(user, 0, null, null);
        read = new SingleFlight<>(node.loop(), this::readOnce);
    }

    PositionUpdate update() {
        return update;
    }

    @Nullable
    Position position() {
        return update.position();
    }

    /** The cell of the position, while there is one. */
    String cell() {
        return cell;
    }

    /** The geohash of the position, which differs from its cell only in a polar cap. */
    String geohash() {
        return Grid.isCap(cell) ? node.grid().geohash(requireNonNull(position())) : cell;
    }

    /** The rules that govern the position; null if the node holds only older ones. */
    @Nullable
    Sharing sharing() {
        return rules == null
                        || update.spot() == null
                        || rules.version() < update.spot().rulesVersion()
                ? null
                : rules.sharing();
    }

    /** Whether the last read found any rules, believed or not. */
    boolean hasRules() {
        return hasRules;
    }

    /** Whether the last read failed, so that missing rules are not worth waiting for. */
    boolean isUnreadable() {
        return unreadable;
    }

    void onUpdate(PositionUpdate latest) {
        if (latest.version() > update.version()) {
            movesHeard++;
            accept(latest);
        }
    }

    /** If it fails it goes on trying by itself. */
    CompletableFuture<Void> read() {
        return read.run();
    }

    void readSoon() {
        read.request();
    }

    void close() {
        closed = true;
        expiry.cancel();
        readAgain.cancel();
    }

    private CompletableFuture<Void> readOnce() {
        readAgain.cancel();
        long heardBefore = movesHeard;
        return node.loop()
                .on(node.positions().read(user))
                .thenCompose(reading ->
                        believe(reading, heardBefore).thenAccept(believed -> take(reading, believed, heardBefore)))
                .whenComplete((done, failure) -> {
                    if (failure != null && !closed) {
                        unreadable = true;
                        readAgain = node.loop().schedule(READ_AGAIN_AFTER, read::request);
                        onChange.run();
                    }
                });
    }

    /**
     * A reading that is older than what was known before it shows that the store was rolled back, perhaps to rules that
     * the user has since tightened. It is believed only once the user's node has had its time to restore them.
     */
    private CompletableFuture<Boolean> believe(PositionStore.StoredPosition reading, long heardBefore) {
        return movesHeard == heardBefore && reading.version() < update.version()
                ? node.trust().confirm()
                : completedFuture(true);
    }

    private void take(PositionStore.StoredPosition reading, boolean believed, long heardBefore) {
        if (closed) {
            return;
        }
        hasRules = reading.rules() != null;
        unreadable = !believed;
        // What is held may be no better: a node hears of changes only in the cells that it covers.
        rules = believed ? reading.rules() : null;
        if (!believed) {
            readAgain = node.loop().schedule(READ_AGAIN_AFTER, read::request);
        }
        boolean stands = believed && (movesHeard == heardBefore || reading.version() >= update.version());
        accept(
                stands
                        ? PositionUpdate.of(
                                user,
                                reading.version(),
                                reading.fix(),
                                reading.holders(),
                                node.clock().now())
                        : update);
    }

    private void accept(PositionUpdate latest) {
        expiry.cancel();
        PositionUpdate.Spot spot = latest.spot();
        PositionUpdate expired = new PositionUpdate(user, latest.version(), null, null);
        Duration left =
                spot == null ? Duration.ZERO : Duration.between(node.clock().now(), spot.until());
        if (spot == null || left.isNegative() || left.isZero()) {
            update = expired;
        } else {
            update = latest;
            cell = node.grid().cell(spot.position());
            expiry = node.loop().schedule(left, () -> accept(expired));
        }
        onChange.run();
    }
}
