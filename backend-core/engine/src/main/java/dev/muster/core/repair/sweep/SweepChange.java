package dev.muster.core.repair.sweep;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import org.jspecify.annotations.Nullable;

/** A command for a sweep: pause, resume or abort it, or change its intensity. A null field changes nothing. */
@SchemaName("SweepChange")
public record SweepChange(SweepReport.@Nullable Phase phase, SweepPlan.@Nullable Intensity intensity) {
    public SweepChange {
        if (phase == SweepReport.Phase.DONE || phase == SweepReport.Phase.INCOMPLETE) {
            throw Refusal.badInput("phase must be one of paused, running, aborted.");
        }
    }

    public static SweepChange to(SweepReport.Phase phase) {
        return new SweepChange(phase, null);
    }

    public static SweepChange to(SweepPlan.Intensity intensity) {
        return new SweepChange(null, intensity);
    }

    /** Combines this command with a later one. Nothing overrides an abort. */
    public SweepChange then(SweepChange later) {
        return new SweepChange(
                later.phase == null || phase == SweepReport.Phase.ABORTED ? phase : later.phase,
                later.intensity == null ? intensity : later.intensity);
    }

    public String words() {
        return phase == SweepReport.Phase.PAUSED
                ? "Pause"
                : phase == SweepReport.Phase.ABORTED
                        ? "Abort"
                        : intensity == null ? "Resume" : "Set " + intensity.word() + " intensity for";
    }
}
