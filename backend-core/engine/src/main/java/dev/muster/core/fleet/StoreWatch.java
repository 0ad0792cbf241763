package dev.muster.core.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.Rerun;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks the node's markers, and opens a time of doubt after each loss or outage. It belongs to one loop. */
final class StoreWatch implements Certainty {
    private static final Logger LOG = LoggerFactory.getLogger(StoreWatch.class);

    private final Loop loop;
    private final Duration doubtLasts;
    private final Consumer<Trouble> onLoss;
    private final Rerun<Boolean> check;
    private boolean away;
    private String whyAway = "";
    private @Nullable Long lossNanos;
    private long wellNanos;
    private long doubtEndsNanos;
    private @Nullable CompletableFuture<Void> sure;

    StoreWatch(Marker marker, Loop loop, Duration doubtLasts, Consumer<Trouble> onLoss) {
        wellNanos = loop.clock().nanos();
        this.loop = loop;
        this.doubtLasts = doubtLasts;
        this.onLoss = onLoss;
        doubtEndsNanos = loop.clock().nanos();
        check = new Rerun<>(loop, () -> marker.intact().handleAsync(this::judge, loop));
    }

    /** The regular check. */
    void tick() {
        if (!check.isRunning()) {
            check.request();
        }
    }

    /** Doubts the store for a while, for a reason that its markers cannot show. */
    void doubtFor(Duration time) {
        long end = loop.clock().nanos() + time.toNanos();
        doubtEndsNanos = end - doubtEndsNanos > 0 ? end : doubtEndsNanos;
    }

    boolean isAway() {
        return away;
    }

    /** What the store last failed with, while it is away. */
    String whyAway() {
        return away ? whyAway : "";
    }

    /** How long ago it last found writes lost or a primary changed, as against a mere outage. */
    Optional<Duration> sinceLoss() {
        return Optional.ofNullable(lossNanos)
                .map(then -> Duration.ofNanos(loop.clock().nanos() - then));
    }

    @Override
    public CompletableFuture<Boolean> confirm() {
        return isInDoubt() ? completedFuture(false) : check.run();
    }

    @Override
    public CompletableFuture<Void> whenSure() {
        return confirm().thenCompose(confirmed -> {
            if (confirmed) {
                return Futures.done();
            }
            sure = sure == null ? new CompletableFuture<>() : sure;
            return sure;
        });
    }

    boolean isInDoubt() {
        return away || loop.clock().nanos() - doubtEndsNanos < 0;
    }

    private boolean judge(@Nullable Boolean intact, @Nullable Throwable failure) {
        if (failure != null) {
            if (!away) {
                LOG.warn("The live store cannot be used: {}", Futures.message(failure));
            }
            away = true;
            whyAway = Futures.message(failure);
        } else if (away || !requireNonNull(intact)) {
            LOG.warn(
                    away
                            ? "The live store is back; restoring"
                            : "The live store has lost writes or failed over; restoring");
            away = false;
            lossNanos = requireNonNull(intact)
                    ? lossNanos
                    : Long.valueOf(loop.clock().nanos());
            doubtFor(doubtLasts);
            onLoss.accept(new Trouble(Duration.ofNanos(loop.clock().nanos() - wellNanos), !requireNonNull(intact)));
        } else if (sure != null && !isInDoubt()) {
            CompletableFuture<Void> waiting = sure;
            sure = null;
            waiting.complete(null);
        }
        wellNanos = away ? wellNanos : loop.clock().nanos();
        return !isInDoubt();
    }
}
