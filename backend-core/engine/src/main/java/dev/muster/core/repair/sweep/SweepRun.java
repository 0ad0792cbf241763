package dev.muster.core.repair.sweep;

import java.util.concurrent.CompletableFuture;

/** A sweep that has been started. Methods may be called from any thread and never block. */
public interface SweepRun {
    /** How far it has come. */
    SweepReport report();

    /**
     * The last report, however the sweep ends. A store's failure is in the report; only a node that refuses the sweep
     * or cannot be asked about it fails this.
     */
    CompletableFuture<SweepReport> finished();

    /** Repairs that were made before an abort stay. */
    void change(SweepChange change);
}
