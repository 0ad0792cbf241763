package dev.muster.core.drills;

import dev.muster.core.model.WireEnum;

/** Something to cause on purpose. The deployment recovers from each by itself, except from {@link #GHOSTS}. */
public enum Drill implements WireEnum {
    KILL_NODE,
    FAIL_SHARD,
    LOSE_LIVE_STORE,
    RECONNECT_STORM,

    /** Leaves accounts stored as online with no lease, and then waits for a sweep to repair them. */
    GHOSTS,

    /** A crowd walks to Old Trafford, fills it and leaves, in a few minutes. */
    MATCH_DAY,

    /** Stops a node for 2.5 s of every 3 s, as a throttled or swapping host would. This and the next three last for 90 s. */
    STALL_NODE,

    /** Has a shard answer late. The demo has no Redis, and refuses. */
    SLOW_SHARD,

    /** Has one user send frames far faster than the limit. */
    FLOOD,

    /** Has one version of the app lose its connection every few seconds. */
    BAD_RELEASE
}
