package dev.muster.core.ops;

import dev.muster.core.model.Event;
import java.util.List;

/** Newest first, with the audit log among them. */
public record Events(List<Event> events) {}
