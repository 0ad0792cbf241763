package dev.muster.core.client;

import java.util.Set;

/** The protocol's close codes, by what a client does after each. After any other it tries the same node again. */
final class CloseCodes {
    /** Never sent: it stands for a connection that broke, or never opened. */
    static final int BROKEN = 1006;

    static final int TOO_LARGE = 1009;
    static final int BAD_TOKEN = 4001;

    /** Broken; the node is draining; the node is full or cannot reach its store. */
    static final Set<Integer> TRY_NEXT_NODE = Set.of(BROKEN, 1012, 1013);

    /** A protocol error; invalid text; a refused hello; removed by an operator; replaced by a newer connection. */
    static final Set<Integer> STOP = Set.of(1002, 1007, 4002, 4003, 4009);

    private CloseCodes() {}
}
