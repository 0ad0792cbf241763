package dev.muster.core.presence;

import dev.muster.core.model.State;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An account's state as a reader finds it, before privacy. Only an offline account has a last seen. */
public record PresenceStatus(
        State state, long revision, @Nullable Instant lastSeen) {
    static PresenceStatus of(Account account) {
        return new PresenceStatus(
                account.state(),
                account.revision(),
                account.lastSeen() == null ? null : account.lastSeen().at());
    }
}
