package dev.muster.core.repair.sweep;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.WireEnum;
import java.util.List;

/**
 * Which part of the store a sweep walks, and how fast.
 *
 * @param segments the addresses of the primaries (or the partitions) to walk; empty for all
 * @param slots only the users in these; empty for all
 */
@SchemaName("SweepPlan")
public record SweepPlan(List<String> segments, List<SlotRange> slots, Intensity intensity) {
    public static final SweepPlan EVERYTHING = new SweepPlan(List.of(), List.of(), Intensity.NORMAL);

    public enum Intensity implements WireEnum {
        LOW(2_000),
        NORMAL(20_000),
        HIGH(200_000);

        private final int keysPerSecond;

        Intensity(int keysPerSecond) {
            this.keysPerSecond = keysPerSecond;
        }

        /** The most keys that the sweep walks in a second, on each primary. */
        public int keysPerSecond() {
            return keysPerSecond;
        }
    }

    public SweepPlan at(Intensity other) {
        return new SweepPlan(segments, slots, other);
    }

    public String scope() {
        return !slots.isEmpty()
                ? "slots " + SlotRange.words(slots)
                : segments.isEmpty() ? "the whole store" : String.join(", ", segments);
    }
}
