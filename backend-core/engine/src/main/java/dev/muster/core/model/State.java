package dev.muster.core.model;

/** The state of a device or of an account. A device that holds a lease is never {@code OFFLINE}. */
public enum State implements WireEnum {
    ONLINE,
    AWAY,
    OFFLINE;

    /** The state of an account with both of these devices: online if either is, else away if either is. */
    public State with(State other) {
        return compareTo(other) <= 0 ? this : other;
    }
}
