package dev.muster.core.ops;

import dev.muster.core.archive.Event;
import dev.muster.core.auth.Role;
import dev.muster.core.model.SchemaName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Newest first, with the audit log among them.
 *
 * @param truncated true if the range has more than one answer holds, so that the oldest are left out; otherwise null
 * @param ofOneUser true if they are only those about the user who was asked for; otherwise null
 */
@SchemaName(value = "TimelineEvents", alias = "Events")
public record Events(
        List<Event> events,
        @Nullable Boolean truncated,
        @Nullable Boolean ofOneUser) implements RoleFiltered {
    public Events(List<Event> events, @Nullable Boolean truncated) {
        this(events, truncated, null);
    }
    /** A cell is a place, so support is not told which one an event is about. */
    @Override
    public Events forRole(Role role) {
        return role == Role.OPERATOR
                ? this
                : new Events(events.stream().map(Event::withoutCells).toList(), truncated, ofOneUser);
    }
}
