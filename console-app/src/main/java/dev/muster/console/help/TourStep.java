package dev.muster.console.help;

import dev.muster.console.data.Status;
import dev.muster.console.screen.ScreenName;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * One step of the tour.
 *
 * @param selection what to select on the screen
 * @param target a CSS selector for the part of the screen to point at
 * @param cues what the step does, in order. Coming back to a step does not repeat them
 * @param status what is happening now, as measured
 */
record TourStep(
        String title,
        String text,
        ScreenName screen,
        String selection,
        String target,
        List<Cue> cues,
        Supplier<Status> status) {

    /** Something to do, once it is possible. */
    record Cue(BooleanSupplier ready, Runnable run) {
        static Cue atOnce(Runnable run) {
            return new Cue(() -> true, run);
        }
    }
}
