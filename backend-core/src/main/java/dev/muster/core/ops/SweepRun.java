package dev.muster.core.ops;

import java.util.concurrent.CompletableFuture;

/** A sweep that has been started. Methods may be called from any thread and never block. */
public interface SweepRun {
    /** How far it has come. */
    SweepReport report();

    /** The last report, however the sweep ends. It never fails: a failure is in the report. */
    CompletableFuture<SweepReport> finished();

    void pause();

    /** Goes on from where it was paused. */
    void resume();

    /** Stops for good. Repairs already made stay. */
    void abort();
}
