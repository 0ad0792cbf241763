package dev.muster.core.ops;

import dev.muster.core.model.WireEnum;
import dev.muster.core.telemetry.Count;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something whose history is kept in the roll-ups. */
public enum Figure implements WireEnum {
    CONNECTIONS("Connections", Unit.COUNT, Split.NODE, Split.CLIENT),
    HEARTBEATS("Heartbeats", Count.HEARTBEATS),
    PUSHES("Pushes", Count.PUSHES),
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
    ROOM_DELAY("Room delay", Unit.MILLISECONDS, Split.NODE),
    LOOP_LAG("Loop lag", Unit.MILLISECONDS, Split.NODE),
    /** As the nodes measure it. */
    SHARD_LATENCY("Shard latency", Unit.MILLISECONDS, Split.SHARD, Split.NODE),
    SHARD_MEMORY("Shard memory", Unit.BYTES, Split.SHARD),
    SHARD_COMMANDS("Shard commands", Unit.PER_SECOND, Split.SHARD),

    CHANGES("Changes", Count.CHANGES),
    WATCHERS_CONCERNED("Watchers", Count.WATCHERS_CONCERNED),
    CHANGES_PUSHED("Changes pushed", Count.CHANGES_PUSHED),
    PUSHES_DROPPED("Pushes dropped", Count.PUSHES_DROPPED),
    POSITIONS_HELD("Held back", Count.LOCATIONS_HELD),
    POSITION_PUBLISHES("Publishes", Count.LOCATION_PUBLISHES),
    POSITION_DELIVERIES("Deliveries", Count.LOCATION_DELIVERIES),
    NEARBY_PUSHES("Nearby pushes", Count.NEARBY_PUSHES),
    MESSAGES_SENT("Messages sent", Count.MESSAGES_SENT),
    MESSAGES_DELIVERED("Messages delivered", Count.MESSAGES_DELIVERED),
    NOTIFICATIONS("Notifications", Count.NOTIFICATIONS_SENT),
    ROOM_CHANGES("Room changes", Count.ROOM_CHANGES),
    ROOM_PUSHES("Room pushes", Count.ROOM_PUSHES),
    EVENTS_SENT("Events sent", Count.EVENTS_SENT);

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

    private final @Nullable Count rateOf;

    Figure(String title, Unit unit, Split... splits) {
        this(title, unit, null, List.of(splits));
    }

    Figure(String title, Count rateOf) {
        this(title, Unit.PER_SECOND, rateOf, List.of(Split.NODE));
    }

    Figure(String title, Unit unit, @Nullable Count rateOf, List<Split> splits) {
        this.title = title;
        this.unit = unit;
        this.rateOf = rateOf;
        this.splits = splits;
    }

    /** The count of which it is the rate, if it is that. */
    public Optional<Count> rateOf() {
        return Optional.ofNullable(rateOf);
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
