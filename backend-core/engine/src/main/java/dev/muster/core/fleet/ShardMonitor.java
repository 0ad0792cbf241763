package dev.muster.core.fleet;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.Unavailable;
import dev.muster.core.shard.Shard;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;

/** Checks the node's marker on one shard. After an outage or a loss of writes, it puts that shard in doubt for a while. */
@LoopConfined
final class ShardMonitor {

    private static final Duration CHECK_AGAIN_AFTER = ofMillis(250);

    /** What the {@link StoreMonitor} is told. */
    interface Listener {
        void answered();

        /** The shard has gone away or come back, or fails in another way than before. */
        void changed();

        void recovered(StoreIncident incident);
    }

    /** Every loop of a node meets the same faults, so only one logs them. */
    private final Logger log;

    private final int markerSlot;
    private final Loop loop;
    private final Clock clock;
    private final Duration doubtLasts;
    private final Listener listener;
    private final SingleFlight<Boolean> check;
    private Shard shard;
    private String primaryWhenHealthy;
    private @Nullable Unavailable problem;

    /** Whether it has been given the slots of a primary that failed, and so lacks their data. */
    private boolean lacksData;

    private @Nullable ShardMonitor successor;
    private Loop.Timer retry = Loop.Timer.NONE;
    private boolean renewDue;
    private long healthyNanos;
    private long doubtEndsNanos;
    private @Nullable Long recoveredNanos;
    private @Nullable Long lossNanos;
    private @Nullable CompletableFuture<Void> trusted;

    /** {@code beforeJudging} runs when a check has been answered, so that the shard's layout can be brought up to date. */
    ShardMonitor(
            Shard shard,
            LossMarker marker,
            Loop loop,
            boolean isMain,
            Duration doubtLasts,
            Runnable beforeJudging,
            Listener listener) {
        log = isMain ? LoggerFactory.getLogger(ShardMonitor.class) : NOPLogger.NOP_LOGGER;
        this.shard = shard;
        this.doubtLasts = doubtLasts;
        this.listener = listener;
        markerSlot = shard.firstSlot();
        primaryWhenHealthy = shard.primary();
        this.loop = loop;
        clock = loop.clock();
        healthyNanos = clock.nanos();
        doubtEndsNanos = healthyNanos;
        check = new SingleFlight<>(loop, () -> {
            boolean renew = renewDue || problem != null;
            renewDue = false;
            return marker.intact(markerSlot, renew)
                    .handleAsync(
                            (intact, failure) -> {
                                beforeJudging.run();
                                return failure == null
                                        ? onAnswer(intact && !lacksData)
                                        : onFailure(Futures.cause(failure));
                            },
                            loop);
        });
    }

    /** The marker stays in its slot, so moving slots between healthy shards raises no alarm. */
    int markerSlot() {
        return markerSlot;
    }

    Shard shard() {
        return shard;
    }

    void follow(Shard latest) {
        shard = latest;
    }

    /**
     * Takes over some of another's slots. Their data came with them only if that shard was well.
     *
     * @param stillAPrimary whether the other's server still is one
     */
    void inherit(ShardMonitor other, boolean stillAPrimary) {
        doubtFor(Duration.ofNanos(other.doubtEndsNanos - clock.nanos()));
        lacksData |= other.problem != null || other.lacksData || !stillAPrimary;
    }

    /** Takes over slots that nobody owned, so no data came with them. */
    void inheritUnowned() {
        lacksData = true;
    }

    /** The regular check. */
    void tick() {
        renewDue = true;
        check.requestIfIdle();
    }

    /** Checks afresh. True if the shard is trusted. */
    CompletableFuture<Boolean> check() {
        return check.run();
    }

    /** Doubts the shard for a while, for a reason that its marker cannot show. */
    void doubtFor(Duration time) {
        long end = clock.nanos() + time.toNanos();
        doubtEndsNanos = end - doubtEndsNanos > 0 ? end : doubtEndsNanos;
    }

    long doubtEndsNanos() {
        return doubtEndsNanos;
    }

    /** Why the shard is away, if it is. */
    Optional<Unavailable> problem() {
        return Optional.ofNullable(problem);
    }

    /** Away, or in doubt. */
    boolean isUntrusted() {
        return problem != null || lacksData || clock.nanos() - doubtEndsNanos < 0;
    }

    boolean hasRecoveredWithin(Duration time) {
        return recoveredNanos != null && clock.nanos() - recoveredNanos < time.toNanos();
    }

    /** A plain outage does not count. */
    boolean hasLostWritesWithin(Duration time) {
        return lossNanos != null && Duration.ofNanos(clock.nanos() - lossNanos).compareTo(time) < 0;
    }

    CompletableFuture<Boolean> confirm() {
        return isUntrusted() ? completedFuture(false) : check.run();
    }

    CompletableFuture<Void> whenTrusted() {
        return confirm().thenCompose(confirmed -> {
            if (confirmed) {
                return Futures.done();
            } else if (successor != null) {
                return successor.whenTrusted();
            }
            trusted = trusted == null ? new CompletableFuture<>() : trusted;
            return trusted;
        });
    }

    /** Its slots have moved to the other's shard, so those who are waiting now wait for that one. */
    void mergeInto(ShardMonitor other) {
        successor = other;
        retry.cancel();
        CompletableFuture<Void> waiting = trusted;
        if (waiting != null) {
            Futures.onSuccess(other.whenTrusted(), waiting::complete);
        }
    }

    private boolean onFailure(Throwable failure) {
        if (successor != null) {
            return false;
        }
        boolean first = problem == null;
        problem = failure instanceof Unavailable passing ? passing : new Unavailable(Futures.message(failure), failure);
        listener.changed();
        if (first) {
            log.warn("{} cannot be used: {}", name(), problem.getMessage());
            // It may have been one lost reply, and the shard's users are refused until a check succeeds.
            check.request();
        }
        retry.cancel();
        retry = first ? Loop.Timer.NONE : loop.schedule(CHECK_AGAIN_AFTER, check::requestIfIdle);
        return false;
    }

    private boolean onAnswer(boolean intact) {
        long now = clock.nanos();
        listener.answered();
        if (problem != null || !intact) {
            log.warn(
                    intact ? "{} is back, and has lost nothing" : "{} has lost writes or failed over; restoring",
                    name());
            problem = null;
            lacksData = false;
            recoveredNanos = now;
            lossNanos = intact ? lossNanos : recoveredNanos;
            doubtFor(doubtLasts);
            listener.changed();
            listener.recovered(
                    new StoreIncident(shard, primaryWhenHealthy, Duration.ofNanos(now - healthyNanos), !intact));
        } else if (trusted != null && !isUntrusted()) {
            CompletableFuture<Void> waiting = trusted;
            trusted = null;
            waiting.complete(null);
        }
        healthyNanos = now;
        primaryWhenHealthy = shard.primary();
        return !isUntrusted();
    }

    private String name() {
        return shard.isWhole()
                ? "The live store"
                : "The shard at " + shard.primary() + " (slots " + SlotRange.words(shard.ranges()) + ")";
    }
}
