package dev.muster.core.sim;

import dev.muster.core.loop.LoopConfined;
import org.jspecify.annotations.Nullable;

/** What a crowd's devices have done so far. */
@LoopConfined
final class CrowdCounters {
    private long welcomes;
    private long sent;
    private long pushes;
    private long problems;
    private @Nullable String lastProblem;

    void countWelcome() {
        welcomes++;
    }

    void countSent() {
        sent++;
    }

    void countPush() {
        pushes++;
    }

    void countProblem(String message) {
        problems++;
        lastProblem = message;
    }

    Crowd.Figures figures(long connected) {
        return new Crowd.Figures(connected, welcomes, sent, pushes, problems, lastProblem);
    }
}
