package dev.muster.core.auth;

import dev.muster.core.model.WireEnum;

/** The roles of tokens that are not a user's. */
public enum Role implements WireEnum {
    /** The app's backend: any user's data, without privacy filters. */
    SERVICE,
    /** May read the operations endpoints, and repair or disconnect one user. */
    SUPPORT,
    /** May use every operations endpoint. */
    OPERATOR
}
