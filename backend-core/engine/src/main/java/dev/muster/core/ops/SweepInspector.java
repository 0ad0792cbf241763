package dev.muster.core.ops;

import dev.muster.core.model.Author;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The part of an {@link Inspector} that is about sweeps. Over HTTP it goes through {@link SweepApi}. */
public interface SweepInspector {
    /** The latest stored sweeps, newest first. */
    CompletableFuture<List<SweepReport>> sweeps();

    /** Starts a sweep that repairs nothing, and is not stored. */
    default SweepRun dryRun(SweepPlan plan) {
        return dryRun(plan, Author.here(""));
    }

    /** As {@link #dryRun(SweepPlan)}, for somebody else. Over HTTP, the name comes from the token instead. */
    SweepRun dryRun(SweepPlan plan, Author by);
}
