package dev.muster.core.simulation;

import java.util.EnumSet;
import java.util.Set;

/** The kinds of fault that a scenario can inject. */
enum Fault {
    CRASH,
    PAUSE,
    DRAIN,
    /** One node cannot reach the live store, while its clients can still reach it. */
    CUT_OFF,
    /** Store commands are lost, late or repeated, or report failure after they were applied. */
    BAD_COMMANDS,
    /** Pub/sub messages are lost, late or repeated. */
    BAD_MESSAGES,
    /** The live store is unreachable. */
    OUTAGE,
    /** One shard is frozen or dead. */
    SHARD_AWAY,
    /** One shard is slow, and one node gets far more hellos for it than it can take. */
    OVERLOAD,
    /** One shard loses its latest writes, as in a failover. */
    ROLLBACK,
    /** One shard, or every shard, loses all its data. */
    EMPTIED,
    DURABLE_SLOW,
    DURABLE_DOWN;

    static final Set<Fault> DATA_LOSS = EnumSet.of(ROLLBACK, EMPTIED);

    /** Those that make calls to a shard fail. */
    static final Set<Fault> FAILED_CALLS = EnumSet.of(BAD_COMMANDS, OUTAGE, SHARD_AWAY);

    static final Set<Fault> OF_THE_LIVE_STORE = EnumSet.of(BAD_COMMANDS, OUTAGE, SHARD_AWAY, ROLLBACK, EMPTIED);
    static final Set<Fault> OF_THE_DURABLE_STORE = EnumSet.of(BAD_COMMANDS, DURABLE_SLOW, DURABLE_DOWN);
}
