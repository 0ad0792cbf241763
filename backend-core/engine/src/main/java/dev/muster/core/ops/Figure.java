package dev.muster.core.ops;

import dev.muster.core.model.WireEnum;
import java.util.List;

/** Something whose history is kept in the roll-ups. */
public enum Figure implements WireEnum {
    CONNECTIONS("Connections", Unit.COUNT, Split.NODE, Split.CLIENT),
    HEARTBEATS("Heartbeats", Unit.PER_SECOND, Split.NODE),
    PUSHES("Pushes", Unit.PER_SECOND, Split.NODE),
    CONNECTIONS_LOST("Connections lost", Unit.PER_STEP, Split.NODE, Split.CLIENT),
    FLAPS("Flaps", Unit.PER_STEP, Split.NODE, Split.CLIENT),
    FAILED_HEARTBEATS("Failed heartbeats", Unit.PER_STEP, Split.NODE),
    REFUSED_HELLOS("Refused hellos", Unit.PER_STEP, Split.NODE),
    RATE_LIMITED("Rate-limited", Unit.PER_STEP, Split.NODE),
    LEASES_EXPIRED("Leases run out", Unit.PER_STEP, Split.NODE),
    /** Beyond the debounce. */
    PRESENCE_DELAY("Presence delay", Unit.MILLISECONDS, Split.NODE),
    POSITION_DELAY("Position delay", Unit.MILLISECONDS, Split.NODE),
    MESSAGE_DELAY("Message delay", Unit.MILLISECONDS, Split.NODE),
    LOOP_LAG("Loop lag", Unit.MILLISECONDS, Split.NODE),
    /** As the nodes measure it. */
    SHARD_LATENCY("Shard latency", Unit.MILLISECONDS, Split.SHARD, Split.NODE),
    SHARD_MEMORY("Shard memory", Unit.BYTES, Split.SHARD),
    SHARD_COMMANDS("Shard commands", Unit.PER_SECOND, Split.SHARD);

    public enum Unit {
        /** At the end of the step. */
        COUNT,
        PER_SECOND,
        /** The total during the step. */
        PER_STEP,
        /** The worst during the step. */
        MILLISECONDS,
        BYTES
    }

    /** What a figure can be drawn separately for. */
    public enum Split implements WireEnum {
        NODE,
        SHARD,
        CLIENT
    }

    private final String title;
    private final Unit unit;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Split> splits;

    Figure(String title, Unit unit, Split... splits) {
        this.title = title;
        this.unit = unit;
        this.splits = List.of(splits);
    }

    public String title() {
        return title;
    }

    public Unit unit() {
        return unit;
    }

    public List<Split> splits() {
        return splits;
    }
}
