package dev.muster.core.ops;

import java.util.concurrent.CompletableFuture;

/** A sweep that has been started. Methods may be called from any thread and never block. */
public interface SweepRun {
    /** How far it has come. */
    SweepReport report();

    /** The last report, however the sweep ends. A store's failure is in the report; only a node that refuses the sweep or cannot be asked about it fails this. */
    CompletableFuture<SweepReport> finished();

    void pause();

    /** Goes on from where it was paused. */
    void resume();

    /** Stops for good. Repairs already made stay. */
    void abort();
}
