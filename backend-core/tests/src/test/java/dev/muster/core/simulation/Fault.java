package dev.muster.core.simulation;

import java.util.EnumSet;
import java.util.Set;

/** What a scenario may do to its deployment. */
enum Fault {
    CRASH,
    PAUSE,
    DRAIN,
    /** Commands are lost, late or repeated, or fail after they were applied. */
    BAD_COMMANDS,
    /** Messages are lost, late or repeated. */
    BAD_MESSAGES,
    OUTAGE,
    ROLLBACK,
    EMPTIED,
    DURABLE_SLOW,
    DURABLE_DOWN;

    static final Set<Fault> DATA_LOSS = EnumSet.of(ROLLBACK, EMPTIED);
    static final Set<Fault> OF_THE_LIVE_STORE = EnumSet.of(BAD_COMMANDS, OUTAGE, ROLLBACK, EMPTIED);
}
