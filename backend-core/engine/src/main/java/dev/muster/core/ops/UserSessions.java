package dev.muster.core.ops;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.SessionEnd;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sessions of a user that touch a range of time, oldest first.
 *
 * @param more whether there were too many, so that those which began first are left out
 * @param history how long the nodes keep sessions; zero if none does
 * @param knownFrom since when a gap between sessions means that the user was not connected, which is no earlier than history was turned on; null if it never does,
 *     because some node keeps no sessions or the live store could not be read
 * @param at when it was read, by the deployment's clock
 */
@SchemaName("UserSessions")
public record UserSessions(
        List<Session> sessions,
        boolean more,
        Duration history,
        @Nullable Instant knownFrom,
        Instant at) {
    /** One connection of a device. {@code to} and {@code cause} are null while it lasts. */
    @SchemaName("UserSession")
    public record Session(
            DeviceId device,
            Instant from,
            @Nullable Instant to,
            @Nullable SessionEnd cause,
            String node,
            @Nullable String client) {
        public boolean touches(Instant first, Instant last) {
            return !from.isAfter(last) && (to == null || to.toEpochMilli() >= first.toEpochMilli());
        }
    }
}
