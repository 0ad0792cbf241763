package dev.muster.core.repair;

import dev.muster.core.model.WireEnum;

/** A fault that a sweep can find in an account, gravest first. */
public enum Finding implements WireEnum {
    GHOST("stored as online or away with no lease"),
    HIDDEN("holds a lease that the stored state does not show"),
    ORPHAN("lists a device that has no lease"),
    DEAD_ROUTE("routes a device to a dead node, or has a route with no lease"),
    IMMORTAL("holds a lease that never runs out"),
    UNSAVED("last seen has not reached the durable store"),
    STALE_WATCHER("is watched from a dead node"),
    UNSENT("has a change whose event has not reached the receivers");

    private final String meaning;

    Finding(String meaning) {
        this.meaning = meaning;
    }

    /** Whether the first release knows it. That cannot read a sweep's report that names any other. */
    public boolean isInFirstRelease() {
        return this != UNSENT;
    }

    /** What is wrong, as a phrase whose subject is the account. */
    public String meaning() {
        return meaning;
    }
}
