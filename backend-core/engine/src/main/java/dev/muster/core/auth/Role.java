package dev.muster.core.auth;

import dev.muster.core.model.WireEnum;

/** What a token that is not a user's may do. */
public enum Role implements WireEnum {
    /** The app's backend: any user's data, without privacy filters. */
    SERVICE,
    /** Reading operations, and repairing one user. */
    SUPPORT,
    /** All of operations. */
    OPERATOR
}
