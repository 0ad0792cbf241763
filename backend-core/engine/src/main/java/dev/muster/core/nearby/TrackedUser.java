package dev.muster.core.nearby;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.LoopContext;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.Priority;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.telemetry.Timing;
import dev.muster.core.telemetry.Timings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a node knows of one user's position and sharing rules, from published updates and from its own reads. Older
 * versions are ignored, and the position expires by the node's own timer.
 */
@LoopConfined
final class TrackedUser {
    /** Makes a tracked user, so that the caller need not know which store it reads. */
    interface Factory {
        TrackedUser track(UserId user, Runnable onChange);
    }

    private final PositionStore positions;
    private final LoopContext context;
    private final Grid grid;
    private final Loop loop;

    private final Timings timings;
    private final UserId user;
    private final Runnable onChange;
    private final SingleFlight<Void> read;
    private PositionUpdate update;
    private String cell = "";
    private @Nullable VersionedRules rules;
    private boolean hasRules;
    private boolean unreadable;
    private long updatesHeard;
    private boolean closed;
    private Loop.Timer expiry = Loop.Timer.NONE;
    private Loop.Timer readAgain = Loop.Timer.NONE;

    TrackedUser(
            UserId user,
            Runnable onChange,
            PositionStore positions,
            LoopContext context,
            Grid grid,
            Loop loop,
            Telemetry telemetry) {
        this.positions = positions;
        this.context = context;
        this.grid = grid;
        this.loop = loop;

        this.user = user;
        timings = telemetry.timings();
        this.onChange = onChange;
        update = new PositionUpdate(user, 0, null, null);
        read = new SingleFlight<>(loop, this::readOnce, telemetry.failures(BackgroundWork.POSITION_READ));
    }

    UserId user() {
        return user;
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
        return Grid.isPolarCap(cell) ? grid.geohash(requireNonNull(position())) : cell;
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

    /** Whether the last read found any rules, even if that read was not trusted. */
    boolean hasRules() {
        return hasRules;
    }

    /** Whether the last read failed, or was not trusted. */
    boolean isUnreadable() {
        return unreadable;
    }

    void onUpdate(PositionUpdate latest) {
        if (latest.version() > update.version()) {
            updatesHeard++;
            if (latest.spot() != null && Boolean.FALSE.equals(latest.held())) {
                // A version is the store's time in microseconds.
                timings.record(
                        Timing.POSITION_DELAY,
                        Duration.between(
                                Clock.ofMicros(latest.version()),
                                context.clock().now()));
            }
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
        long heardBefore = updatesHeard;
        return context.scheduler()
                .run(Priority.READ, user, () -> positions.read(user))
                .thenCompose(reading ->
                        isTrusted(reading, heardBefore).thenAccept(believed -> take(reading, believed, heardBefore)))
                .whenComplete((done, failure) -> {
                    if (failure != null && !closed) {
                        unreadable = true;
                        readAgain = RetryPolicy.mayPass(failure) ? scheduleRead() : Loop.Timer.NONE;
                        onChange.run();
                    }
                });
    }

    /**
     * A read that is older than what the node already knew shows that the store was rolled back, perhaps to rules that
     * the user has since tightened. It is trusted only once the store is out of doubt, when the user's node has
     * restored them.
     */
    private CompletableFuture<Boolean> isTrusted(PositionStore.StoredPosition reading, long heardBefore) {
        return updatesHeard == heardBefore && reading.version() < update.version()
                ? context.store().confirm(user)
                : completedFuture(true);
    }

    private void take(PositionStore.StoredPosition reading, boolean believed, long heardBefore) {
        if (closed) {
            return;
        }
        hasRules = reading.rules() != null;
        unreadable = !believed;
        // The rules held from before are dropped too. They may be just as old, since a node hears of changes only in
        // the cells that it covers.
        rules = believed ? reading.rules() : null;
        if (!believed) {
            readAgain = scheduleRead();
        }
        boolean stands = believed && (updatesHeard == heardBefore || reading.version() >= update.version());
        accept(
                stands
                        ? PositionUpdate.of(
                                user,
                                reading.version(),
                                reading.fix(),
                                reading.holders(),
                                context.clock().now())
                        : update);
    }

    private Loop.Timer scheduleRead() {
        return loop.schedule(RetryPolicy.READS.jittered(1, loop.random()), read::request);
    }

    private void accept(PositionUpdate latest) {
        expiry.cancel();
        PositionUpdate.LivePosition spot = latest.spot();
        PositionUpdate expired = new PositionUpdate(user, latest.version(), null, null);
        Duration left =
                spot == null ? Duration.ZERO : Duration.between(context.clock().now(), spot.until());
        if (spot == null || left.isNegative() || left.isZero()) {
            update = expired;
        } else {
            update = latest;
            cell = grid.cell(spot.position());
            expiry = loop.schedule(left, () -> accept(expired));
        }
        onChange.run();
    }
}
