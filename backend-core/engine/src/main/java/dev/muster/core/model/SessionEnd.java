package dev.muster.core.model;

/** Why a session, which is one connection of a device, ended. */
public enum SessionEnd implements WireEnum {
    /** The device closed its socket cleanly. */
    CLOSED,
    /** The socket broke. */
    BROKEN,
    /** Its node was drained, and asked the device to move. */
    DRAINED,
    /** No heartbeat came for a whole lease. The session ends at the last one. */
    EXPIRED,
    /** A newer connection of the same device took its place. */
    REPLACED,
    /** An operator disconnected it, or the user's other devices left it no room. */
    REMOVED,
    /** The embedded node that held it was stopped. */
    NODE_STOPPED,
    /** Its node died, and a survivor recorded it. */
    REAPED,
    /** Its node died, and a sweep or an expiry event recorded it. */
    REPAIRED;

    /** From the word that a store keeps. A word of a later version reads as {@link #CLOSED}. */
    public static SessionEnd named(String word) {
        return WireEnum.parse(SessionEnd.class, word).orElse(CLOSED);
    }

    /** Whether the end was worked out by somebody other than the node that held the connection. */
    public boolean isEstimate() {
        return this == REAPED || this == REPAIRED;
    }
}
