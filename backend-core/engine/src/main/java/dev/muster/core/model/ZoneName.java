package dev.muster.core.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** Names a zone, by the same rule as a {@link UserId}. */
public record ZoneName(@JsonValue String value) implements Comparable<ZoneName> {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ZoneName {
        Ids.check("zone", value);
    }

    @Override
    public int compareTo(ZoneName other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}
