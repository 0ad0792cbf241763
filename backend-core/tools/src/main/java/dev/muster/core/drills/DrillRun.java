package dev.muster.core.drills;

import java.time.Instant;

/**
 * How far a drill has come.
 *
 * @param progress from 0 to 1
 * @param stage what is happening now, or why it failed; empty once it is done
 * @param figures what the simulated clients have measured so far, such as "1,951 devices reconnected; 0 false offlines"
 */
public record DrillRun(Instant began, Phase phase, double progress, String stage, String figures) {
    public enum Phase {
        RUNNING,
        /** The damage is done, and stays until somebody repairs it. */
        AWAITING_REPAIR,
        DONE,
        FAILED
    }

    public boolean isOver() {
        return phase == Phase.DONE || phase == Phase.FAILED;
    }
}
