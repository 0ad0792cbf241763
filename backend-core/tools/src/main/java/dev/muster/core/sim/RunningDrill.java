package dev.muster.core.sim;

import dev.muster.core.drills.DrillRun;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** A drill that has begun. It is used on the crowd's loop. */
interface RunningDrill {
    /** Says what was done to begin it. */
    String sentence();

    /** Takes its next step, and says how far it has come. It is called a few times a second until it is over or throws. */
    DrillRun advance(Instant began, Duration elapsed);

    /** Returns a count with its noun: "1 device", "1,951 devices". */
    static String counted(long count, String noun) {
        return String.format(Locale.US, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    static String seconds(Duration time) {
        return String.format(Locale.US, "%.1f s", time.toMillis() / 1e3);
    }

    /** Returns the share of the expected time that has passed. It stops short of 1, since a drill may overrun. */
    static double progress(Duration elapsed, Duration expected) {
        return Math.min(0.97, (double) elapsed.toMillis() / expected.toMillis());
    }
}
