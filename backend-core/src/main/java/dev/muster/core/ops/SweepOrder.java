package dev.muster.core.ops;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.model.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts a sweep over the API. Whatever is left out takes its default: a dry run of everything at normal intensity. */
public record SweepOrder(boolean apply, @Nullable List<String> segments, SweepPlan.@Nullable Intensity intensity) {
    /** The answer, and each later look at the same run. */
    public record Started(String id, SweepReport report) {}

    /** Pauses a run ({@code paused}), resumes it ({@code running}) or ends it ({@code aborted}). */
    public record Change(SweepReport.Phase phase) {
        public Change {
            Json.required(phase, "phase");
        }
    }

    public SweepPlan plan() {
        return new SweepPlan(
                segments == null ? List.of() : Json.requiredList(segments, "segments"),
                requireNonNullElse(intensity, SweepPlan.Intensity.NORMAL));
    }
}
