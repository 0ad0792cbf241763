package dev.muster.core.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Optional;

/** Names a room, by the same rule as a {@link UserId}. */
public record RoomName(@JsonValue String value) implements Comparable<RoomName> {
    private static final String OF_A_THREAD = "thread:";

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public RoomName {
        Ids.check("room", value);
    }

    /** The thread whose members may join this room, if its name is {@code thread:ID}. */
    public Optional<ThreadId> thread() {
        return value.startsWith(OF_A_THREAD) && value.length() > OF_A_THREAD.length()
                ? Optional.of(new ThreadId(value.substring(OF_A_THREAD.length())))
                : Optional.empty();
    }

    /** Whether one of these is its name, or is the start of its name followed by {@code *}. */
    public boolean matchesAny(List<String> patterns) {
        return patterns.stream()
                .anyMatch(pattern -> pattern.endsWith("*")
                        ? value.startsWith(pattern.substring(0, pattern.length() - 1))
                        : value.equals(pattern));
    }

    @Override
    public int compareTo(RoomName other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}
