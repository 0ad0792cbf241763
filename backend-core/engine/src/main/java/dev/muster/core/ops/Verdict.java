package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.WireEnum;

/** The answer to "why does this user show as they do?", as a kind and one or two sentences. */
@SchemaName("Verdict")
public record Verdict(Kind kind, String text) {

    /** Four plain outcomes, and then one kind for each {@link Finding}. */
    public enum Kind implements WireEnum {
        LIVE,
        OFFLINE,
        NEVER_SEEN,
        UNREACHABLE,
        GHOST,
        HIDDEN,
        ORPHAN,
        DEAD_ROUTE,
        IMMORTAL,
        UNSAVED,
        STALE_WATCHER
    }
}
