package dev.muster.core.erasure;

import dev.muster.core.model.WireEnum;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * All that is kept of an erased user: a salted hash of the id, and a time. It stops a late write or an old token from
 * bringing the user back.
 *
 * @param slot the user's hash slot, which is where the live store keeps its copy
 * @param erasedAt tokens issued until then stay refused
 */
public record Fence(String digest, int slot, Instant erasedAt, Stage stage, Instant changedAt) {
    public enum Stage implements WireEnum {
        ERASING,
        ERASED,
        /** The id has come back with a newer token, as a new account. */
        REOPENED,
        /** Nothing is erased, and only the tokens are refused. Its digest is salted differently from an erasure's. */
        WITHDRAWN
    }

    /** Whether nothing may be written about the user. */
    public boolean isClosed() {
        return stage == Stage.ERASING || stage == Stage.ERASED;
    }

    public Fence at(Stage next, Instant now) {
        return new Fence(digest, slot, erasedAt, next, Collections.max(List.of(now, changedAt.plusMillis(1))));
    }
}
