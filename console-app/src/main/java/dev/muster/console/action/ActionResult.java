package dev.muster.console.action;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.WireEnum;
import dev.muster.styles.Tone;

/** How an action ended. {@code target} is empty if it had none. */
public record ActionResult(String action, String target, Kind kind, String detail) {
    public enum Kind implements WireEnum {
        DONE(Tone.GOOD),
        /** The action was rejected, and nothing changed. */
        REFUSED(Tone.WARNING),
        FAILED(Tone.ERROR),
        /** A store did not reply to a change, so the change may or may not have been made. */
        OUTCOME_UNKNOWN(Tone.ERROR);

        private final Tone tone;

        Kind(Tone tone) {
            this.tone = tone;
        }

        public Tone tone() {
            return tone;
        }
    }

    /** Returns text such as {@code Erase: done · ada}. */
    public String headline() {
        return action + ": " + kind.word().replace('-', ' ') + (target.isEmpty() ? "" : " · " + target);
    }

    static ActionResult of(Action action, String target, Throwable failure) {
        boolean mayHaveChanged = failure instanceof Unavailable && action.work() instanceof Action.Work.Change;
        Kind kind = failure instanceof Refusal ? Kind.REFUSED : mayHaveChanged ? Kind.OUTCOME_UNKNOWN : Kind.FAILED;
        return new ActionResult(action.title(), target, kind, Futures.message(failure));
    }
}
