package dev.muster.core.presence;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Route;
import dev.muster.core.model.SessionEnd;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One connection of a device, from its hello to its end.
 *
 * @param connection the time of its hello in microseconds, which with the device identifies it
 * @param to kept to the millisecond, and never before the hello
 * @param node the name of the node that held it
 * @param client what the hello said that it was; null if it did not, or if that died with its node
 */
public record PastSession(
        DeviceId device,
        long connection,
        Instant to,
        SessionEnd cause,
        String node,
        @Nullable String client) {
    public PastSession {
        to = Collections.max(List.of(to, Clock.ofMicros(connection))).truncatedTo(ChronoUnit.MILLIS);
    }

    public static PastSession of(DeviceId device, Route route, Instant to, SessionEnd cause, @Nullable String client) {
        return new PastSession(
                device, route.connection(), to, cause, route.node().name(), client);
    }

    public Instant from() {
        return Clock.ofMicros(connection).truncatedTo(ChronoUnit.MILLIS);
    }
}
