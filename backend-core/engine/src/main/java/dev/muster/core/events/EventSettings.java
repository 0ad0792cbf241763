package dev.muster.core.events;

import java.util.Set;

/** Which events are sent, and how many may wait for each receiver. */
public record EventSettings(Set<EventType> types, int queue) {}
