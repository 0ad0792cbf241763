package dev.muster.core.model;

/** Why a device's lease began, changed or ended. */
public enum Cause implements WireEnum {
    /** The device said hello. */
    CONNECTED,
    /** A heartbeat moved the device between online and away. */
    CHANGED,
    /** The store had lost the lease, and the node took it again. */
    RESTORED,
    /** The node renewed the lease and closed the socket, so that the device could move to another node. */
    DRAINED,
    /** The device closed its socket cleanly. */
    CLOSED,
    /** The socket broke, and the lease was cut down to the grace period. */
    BROKEN,
    /** The grace period passed with no new connection. */
    GRACE_ENDED,
    /** No heartbeat came for a whole lease. */
    EXPIRED,
    /** The embedded node that held the lease was stopped. */
    NODE_STOPPED,
    /** The node that held the lease died or left, and a survivor settled the account. */
    REAPED,
    /** An operator disconnected the device. */
    REMOVED,
    /** A sweep settled the account. */
    REPAIRED
}
