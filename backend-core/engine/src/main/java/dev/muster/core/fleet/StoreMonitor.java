package dev.muster.core.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks the node's markers in the live store. After an outage or a loss of writes, it puts the store in doubt for a
 * while.
 */
@LoopConfined
final class StoreMonitor implements StoreTrust {
    private static final Logger LOG = LoggerFactory.getLogger(StoreMonitor.class);

    private final Loop loop;
    private final Duration doubtLasts;
    private final Consumer<StoreIncident> onLoss;
    private final SingleFlight<Boolean> check;
    private boolean unreachable;
    private String whyUnreachable = "";
    private @Nullable Long lossNanos;
    private long lastHealthyNanos;
    private long doubtEndsNanos;
    private @Nullable CompletableFuture<Void> trusted;

    StoreMonitor(LossMarker marker, Loop loop, Duration doubtLasts, Consumer<StoreIncident> onLoss) {
        lastHealthyNanos = loop.clock().nanos();
        this.loop = loop;
        this.doubtLasts = doubtLasts;
        this.onLoss = onLoss;
        doubtEndsNanos = loop.clock().nanos();
        check = new SingleFlight<>(loop, () -> marker.intact().handleAsync(this::onChecked, loop));
    }

    /** The regular check. */
    void tick() {
        check.requestIfIdle();
    }

    /** Doubts the store for a while, for a reason that its markers cannot show. */
    void doubtFor(Duration time) {
        long end = loop.clock().nanos() + time.toNanos();
        doubtEndsNanos = end - doubtEndsNanos > 0 ? end : doubtEndsNanos;
    }

    boolean isUnreachable() {
        return unreachable;
    }

    /** The store's last error, while it is unreachable. */
    String whyUnreachable() {
        return unreachable ? whyUnreachable : "";
    }

    /** How long ago it last found lost writes or a changed primary. A plain outage does not count. */
    Optional<Duration> sinceLoss() {
        return Optional.ofNullable(lossNanos)
                .map(then -> Duration.ofNanos(loop.clock().nanos() - then));
    }

    @Override
    public CompletableFuture<Boolean> confirm() {
        return isUntrusted() ? completedFuture(false) : check.run();
    }

    @Override
    public CompletableFuture<Void> whenTrusted() {
        return confirm().thenCompose(confirmed -> {
            if (confirmed) {
                return Futures.done();
            }
            trusted = trusted == null ? new CompletableFuture<>() : trusted;
            return trusted;
        });
    }

    /** Unreachable, or in doubt. */
    boolean isUntrusted() {
        return unreachable || loop.clock().nanos() - doubtEndsNanos < 0;
    }

    private boolean onChecked(@Nullable Boolean intact, @Nullable Throwable failure) {
        if (failure != null) {
            if (!unreachable) {
                LOG.warn("The live store cannot be used: {}", Futures.message(failure));
            }
            unreachable = true;
            whyUnreachable = Futures.message(failure);
        } else if (unreachable || !requireNonNull(intact)) {
            LOG.warn(
                    unreachable
                            ? "The live store is back; restoring"
                            : "The live store has lost writes or failed over; restoring");
            unreachable = false;
            lossNanos = requireNonNull(intact)
                    ? lossNanos
                    : Long.valueOf(loop.clock().nanos());
            doubtFor(doubtLasts);
            onLoss.accept(new StoreIncident(
                    Duration.ofNanos(loop.clock().nanos() - lastHealthyNanos), !requireNonNull(intact)));
        } else if (trusted != null && !isUntrusted()) {
            CompletableFuture<Void> waiting = trusted;
            trusted = null;
            waiting.complete(null);
        }
        lastHealthyNanos = unreachable ? lastHealthyNanos : loop.clock().nanos();
        return !isUntrusted();
    }
}
