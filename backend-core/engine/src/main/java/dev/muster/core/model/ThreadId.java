package dev.muster.core.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** Names a thread, by the same rule as a {@link UserId}. */
public record ThreadId(@JsonValue String value) implements Comparable<ThreadId> {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ThreadId {
        Ids.check("thread", value);
    }

    @Override
    public int compareTo(ThreadId other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}
