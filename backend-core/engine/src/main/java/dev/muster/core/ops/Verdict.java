package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.WireEnum;

/** The answer to "why does this user show as they do?", as a kind and one or two sentences. */
@SchemaName("Verdict")
public record Verdict(Kind kind, String text) {

    /** Four plain outcomes, one kind for each {@link Finding}, and two for an id that has no presence. */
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
        STALE_WATCHER,
        /** It has pinged as a rider, and has never connected a socket. */
        RIDER,
        ERASED
    }
}
