package dev.muster.core.telemetry;

import dev.muster.core.model.WireEnum;

/**
 * Work that no caller waits for, so that its failure has nobody to go to. Each failure is counted in
 * {@code muster_background_failures_total}, with the constant's word as the label {@code work}. Each comment says why
 * the node can go on.
 */
public enum BackgroundWork implements WireEnum {
    /** The next beat comes within a second. */
    NODE_BEAT,
    /** Restoring the live store, or re-reading from it. A second pass, and the periodic re-read, follow. */
    RECOVERY,
    /** The lease is written again, until that works. */
    LEASE_WRITE,
    /** The lease runs out by itself, and a sweep settles the account. */
    LEASE_RELEASE,
    /** The change is owed, and is written when the roster's shard is back. */
    ROSTER_WRITE,

    /** A watched user's state. It is read again a second later. */
    PRESENCE_READ,
    /** A profile, a list of friends or the fences. Until it has been read again, nothing new is shown. */
    PRIVACY_READ,
    /** A position or sharing rules. They are read again a second later. */
    POSITION_READ,
    /** The bus keeps asking, and reports a gap when it succeeds. */
    SUBSCRIPTION,
    /** Reading or writing the cells' policies, loads or pins. The next tick does it again. */
    CELL_POLICIES,
    /** Deleting expired positions, sessions or outcomes of the webhook. The next round does it. */
    HISTORY_EXPIRY,
    /** Indexing a user for search, or a page of the backfill. Their next visit, or the next look, does it again. */
    SEARCH_UPKEEP,
    /** Reading or writing an incident, or posting its alert. The next check of health, or a retry, does it again. */
    HEALTH,
    /** A roll-up, a peak or a sample, whose loss leaves a gap in a chart. */
    STATISTICS,
    /** Reaping a dead node, or acting on an expiry event. The next beat, or a sweep, does it. */
    REAPING,
    /** Scheduling a sweep, or recording its progress. The next tick does it again. */
    SWEEP_UPKEEP,
    /** Saving, tidying or restoring riders, or asking a replica about a ping. The next tick does it again. */
    RIDER_UPKEEP,
    /** Finding or following a user's threads, or keeping their index. The next re-read catches up. */
    THREAD_UPKEEP,
    /** Announcing a room's members, or recording a connection's rooms. The next tick, or the next re-read, does it again. */
    ROOM_UPKEEP,
    /** Clearing an event's mark, or keeping the list of what the receivers are owed. A sweep, or the next tick, does it again. */
    EVENT_UPKEEP,
    /** Following a drained device in the store. It is looked at again in half a second. */
    DRAIN,
    /** A job that a retry queue refused, or that failed for good. A sweep or a re-read makes up for it. */
    QUEUED_JOB,
    /** An HTTP connection that failed before it made a request, as in a broken TLS handshake. */
    HTTP_CONNECTION,
    /** Pinging, closing or resubscribing a connection to Redis. The next check does it again. */
    REDIS_UPKEEP
}
