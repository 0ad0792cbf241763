package dev.muster.core.riders;

import dev.muster.core.model.WireEnum;

/** Why a phone app's report was acknowledged but did not become a ping. */
public enum DropReason implements WireEnum {
    /** It is neither JSON nor a form, or it holds no known field. */
    UNREADABLE,
    /** Its time cannot be read, and nothing else dates it. */
    BAD_TIME,
    /** The app encrypted it with a key that Muster does not have. */
    ENCRYPTED,
    /** It is older than {@code limits.fix-age}. */
    TOO_OLD,
    /** It was received before. */
    DUPLICATE,
    /** The rider was set offline, which an app cannot undo. */
    HELD_OFFLINE,
    /** The rider's data was erased. */
    ERASED
}
