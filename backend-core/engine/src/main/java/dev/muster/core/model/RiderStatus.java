package dev.muster.core.model;

/** What a rider is doing. A busy one is online and earning, but dispatch does not offer them. */
public enum RiderStatus implements WireEnum {
    ONLINE,
    BUSY,
    OFFLINE
}
