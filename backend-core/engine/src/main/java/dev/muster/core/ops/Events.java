package dev.muster.core.ops;

import dev.muster.core.archive.Event;
import dev.muster.core.auth.Role;
import dev.muster.core.model.SchemaName;
import java.util.List;

/** Newest first, with the audit log among them. */
@SchemaName("Events")
public record Events(List<Event> events) implements RoleFiltered {
    /** A cell is a place, so support is not told which one an event is about. */
    @Override
    public Events forRole(Role role) {
        return role == Role.OPERATOR
                ? this
                : new Events(events.stream().map(Event::withoutCells).toList());
    }
}
