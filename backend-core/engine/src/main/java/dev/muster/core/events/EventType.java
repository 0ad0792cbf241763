package dev.muster.core.events;

import dev.muster.core.model.WireEnum;

/** The types of event, as {@code events.types} names them. */
public enum EventType implements WireEnum {
    PRESENCE,
    MESSAGE,
    RIDER,
    ZONE,
    LOCATION,
    RESYNC
}
