package dev.muster.core.gateway;

import dev.muster.core.loop.LoopConfined;

/** Bounds the text of the frames that are waiting for an answer, over all of a node's connections. */
@LoopConfined
final class WaitingBudget {
    private static final long MAX_CHARS = 16L * 1024 * 1024;

    private long chars;

    /** False if there is no room. */
    boolean reserve(int more) {
        boolean room = chars + more <= MAX_CHARS;
        chars += room ? more : 0;
        return room;
    }

    void release(int fewer) {
        chars -= fewer;
    }
}
