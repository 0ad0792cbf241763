package dev.muster.core.presence;

/** The connection behind a lease, as presence needs it. */
public interface LeaseOwner {
    /** Why presence ends a connection. */
    enum End {
        /** A newer connection of the same device has the lease. */
        REPLACED,
        /** No heartbeat came for a whole lease. */
        EXPIRED,
        /** The store lost the lease, and the user's other devices have since taken all that are allowed. */
        CROWDED_OUT,
        /** An operator disconnected the device, or erased its user. */
        REMOVED
    }

    /** Asks for a sign of life. */
    void ping();

    void end(End why);

    /** The lease is over, perhaps a grace period after its socket. {@code replaced} means that a newer connection has it. */
    default void leaseEnded(boolean replaced) {}

    /** Some user in the same slot has had their tokens withdrawn, and it may be this one. */
    void checkToken();
}
