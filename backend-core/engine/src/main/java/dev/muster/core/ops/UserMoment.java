package dev.muster.core.ops;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.SchemaName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether a user had a socket open at one moment. Their presence can outlast the socket by {@code presence.grace}.
 *
 * @param connected null if that is not known, and {@code text} then says why
 * @param sessions those of the {@code devices}
 */
@SchemaName("UserMoment")
public record UserMoment(
        Instant time,
        @Nullable Boolean connected,
        List<DeviceId> devices,
        List<UserSessions.Session> sessions,
        String text) {}
