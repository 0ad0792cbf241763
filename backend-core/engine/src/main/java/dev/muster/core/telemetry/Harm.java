package dev.muster.core.telemetry;

import dev.muster.core.model.WireEnum;

/** Something that a user felt. */
public enum Harm implements WireEnum {
    /** Their socket broke, or their lease ran out. */
    CONNECTION_LOST,
    FLAPPED,
    HEARTBEAT_FAILED,
    HELLO_REFUSED,
    PUSH_LATE,
    RATE_LIMITED,
    /** They were connected to a node that stalled or went silent. */
    ON_THE_NODE
}
