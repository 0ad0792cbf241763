package dev.muster.core.simulation;

import java.util.EnumSet;
import java.util.Set;

/** The kinds of fault that a scenario can inject. */
enum Fault {
    CRASH,
    PAUSE,
    DRAIN,
    /** Store commands are lost, late or repeated, or report failure after they were applied. */
    BAD_COMMANDS,
    /** Pub/sub messages are lost, late or repeated. */
    BAD_MESSAGES,
    /** The live store is unreachable. */
    OUTAGE,
    /** One shard loses its latest writes, as in a failover. */
    ROLLBACK,
    /** One shard, or every shard, loses all its data. */
    EMPTIED,
    DURABLE_SLOW,
    DURABLE_DOWN;

    static final Set<Fault> DATA_LOSS = EnumSet.of(ROLLBACK, EMPTIED);
    static final Set<Fault> OF_THE_LIVE_STORE = EnumSet.of(BAD_COMMANDS, OUTAGE, ROLLBACK, EMPTIED);
}
