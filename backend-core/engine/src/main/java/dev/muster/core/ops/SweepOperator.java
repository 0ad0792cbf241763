package dev.muster.core.ops;

import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepRun;
import java.util.concurrent.CompletableFuture;

/** The part of an {@link Operator} that is about sweeps. Over HTTP it goes through {@link SweepApi}. */
public interface SweepOperator {
    /** Starts a stored sweep, which a node resumes if this process dies. */
    SweepRun sweep(SweepPlan plan, boolean apply);

    /** Changes a stored sweep, wherever it runs. One whose owner has gone is taken over. */
    CompletableFuture<Void> changeSweep(String sweep, SweepChange change);
}
