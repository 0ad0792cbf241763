package dev.muster.core.ops;

import dev.muster.core.archive.Event;
import dev.muster.core.model.SchemaName;
import java.util.List;

/** Newest first, with the audit log among them. */
@SchemaName("Events")
public record Events(List<Event> events) {}
