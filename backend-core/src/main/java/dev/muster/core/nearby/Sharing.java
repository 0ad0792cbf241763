package dev.muster.core.nearby;

import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.Map;

/**
 * A user's sharing rules. Stores keep them as their {@link Json} text.
 *
 * @param precision for each friend who has no override
 * @param until when sharing turns itself off
 */
public record Sharing(boolean enabled, Precision precision, Map<UserId, Precision> overrides, Instant until) {
    public boolean isOnAt(Instant now) {
        return enabled && now.isBefore(until);
    }

    public Precision precisionFor(UserId friend) {
        return enabled ? overrides.getOrDefault(friend, precision) : Precision.NONE;
    }
}
