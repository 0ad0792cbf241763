package dev.muster.core.client;

import java.time.Duration;
import java.util.Arrays;

/** Chooses which of a socket's nodes to dial, and when. No node is dialled before the time that it asked for. */
final class NodeRotation {
    /** For each node, by {@link System#nanoTime}. */
    private final long[] notBefore;

    private int current;

    NodeRotation(int nodes) {
        notBefore = new long[nodes];
        Arrays.fill(notBefore, System.nanoTime());
    }

    int current() {
        return current;
    }

    /** Records that the current node has asked for this much time. */
    void holdOff(Duration wait) {
        long now = System.nanoTime();
        notBefore[current] = now + Math.max(wait.toNanos(), waitFor(current, now));
    }

    /**
     * Moves to the first node that may be dialled, starting at the current one or the next. If none may, it moves to the
     * one that may soonest. Returns how long to wait for it.
     */
    Duration choose(boolean startAtNext) {
        long now = System.nanoTime();
        int first = (current + (startAtNext ? 1 : 0)) % notBefore.length;
        current = first;
        for (int step = 1; step < notBefore.length; step++) {
            int node = (first + step) % notBefore.length;
            if (waitFor(node, now) < waitFor(current, now)) {
                current = node;
            }
        }
        return Duration.ofNanos(waitFor(current, now));
    }

    private long waitFor(int node, long now) {
        return Math.max(0, notBefore[node] - now);
    }
}
