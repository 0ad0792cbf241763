package dev.muster.core.threads;

import java.time.Instant;

/**
 * The part of a thread that every send reads and changes.
 *
 * @param seq of the last message; 0 with none
 * @param at of the last message, or of the thread's creation
 * @param version of its {@link ThreadInfo}
 * @param members how many it has at that version
 */
public record ThreadHead(long seq, Instant at, long version, int members) {
    /** A number that rises with each message and each change of the thread's info. */
    public long revision() {
        return revision(version, seq);
    }

    static long revision(long version, long seq) {
        return (version << Integer.SIZE) + seq;
    }
}
