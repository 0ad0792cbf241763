package dev.muster.core.fleet;

import dev.muster.core.model.WireEnum;

/**
 * What this version does that a released one does not understand. Each node lists these in the registry, and each is
 * switched on only while {@link MemberList#allHave every living node has it}. Their words are stored, so never rename one.
 */
public enum Capability implements WireEnum {
    /** Publishes on channels that are named for the Redis database. */
    DATABASE_CHANNELS,
    /** Honours blocks. */
    BLOCKS,
    /** Keeps the inbox index up to date as it writes to threads. */
    INBOX_INDEX
}
