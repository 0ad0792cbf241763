package dev.muster.core.ops;

import java.util.OptionalLong;

/** Tells what looking at a deployment costs it. */
public interface RequestCounter {
    /**
     * How many commands this process has sent to Redis, or requests to a node. Empty if its live store is in its own
     * memory.
     */
    OptionalLong requestsSent();
}
