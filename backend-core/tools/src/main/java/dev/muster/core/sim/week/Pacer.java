package dev.muster.core.sim.week;

import dev.muster.core.loop.Futures;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/** Keeps the week's thread in the background: it rests in proportion to its work, and until its writes are stored. */
final class Pacer {
    private final PastStores stores;
    private final double restPerWork;
    private final CompletableFuture<Void> stopped;
    private long workingSinceNanos = System.nanoTime();

    Pacer(PastStores stores, double restPerWork, CompletableFuture<Void> stopped) {
        this.stores = stores;
        this.restPerWork = restPerWork;
        this.stopped = stopped;
    }

    /** Throws {@link CancellationException} once the week has been stopped. */
    void pause() {
        long rest = Math.round((System.nanoTime() - workingSinceNanos) * restPerWork);
        CompletableFuture<Void> written = stores.written();
        boolean isStopped = Futures.isDoneWithin(stopped, Duration.ofNanos(rest));
        Futures.join(written.runAfterEither(stopped, () -> {}));
        if (isStopped) {
            throw new CancellationException();
        }
        workingSinceNanos = System.nanoTime();
    }
}
