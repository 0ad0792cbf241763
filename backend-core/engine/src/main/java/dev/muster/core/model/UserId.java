package dev.muster.core.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** Names an account: opaque, case-sensitive text of 1 to 128 characters with no control characters. */
public record UserId(@JsonValue String value) implements Comparable<UserId> {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public UserId {
        Ids.check("user", value);
    }

    @Override
    public int compareTo(UserId other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}
