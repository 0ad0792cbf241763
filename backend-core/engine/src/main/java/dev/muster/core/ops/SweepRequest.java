package dev.muster.core.ops;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.SlotRange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.text.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Starts a sweep over the API. Whatever is left out takes its default: a dry run of everything at normal intensity.
 *
 * @param stored whether an operator's dry run is kept, as one that applies always is
 */
@SchemaName(value = "SweepRequest", alias = "SweepOrder")
public record SweepRequest(
        boolean apply,
        boolean stored,
        @Nullable List<String> segments,
        @Nullable List<SlotRange> slots,
        SweepPlan.@Nullable Intensity intensity) {
    /** The stored sweeps. */
    @SchemaName(value = "SweepList", alias = "SweepOrderListing")
    public record Listing(List<SweepReport> sweeps) {}

    public static SweepRequest of(SweepPlan plan, boolean apply, boolean stored) {
        return new SweepRequest(apply, stored, plan.segments(), plan.slots(), plan.intensity());
    }

    public SweepPlan plan() {
        return new SweepPlan(
                segments == null ? List.of() : Json.requiredList(segments, "segments"),
                slots == null ? List.of() : Json.requiredList(slots, "slots"),
                requireNonNullElse(intensity, SweepPlan.Intensity.NORMAL));
    }
}
