package dev.muster.core.presence;

import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Member;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Route;
import dev.muster.core.model.SessionEnd;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records sessions, each with one write when it has ended. Its own node does that. For a node that has died, a reaper or
 * a sweep records an estimate under the same key. It may be used from any thread.
 *
 * @param keptFor this process's {@code presence.history}
 */
public record SessionHistory(SessionStore store, Fences fences, Clock clock, Duration keptFor) {
    /** Null with history off. */
    public @Nullable OpenSession open(Route route, @Nullable String client) {
        return keptFor.isZero() ? null : new OpenSession(route, keptFor, client);
    }

    public CompletableFuture<Void> save(UserId user, DeviceId device, OpenSession open, Instant to, SessionEnd cause) {
        PastSession session = PastSession.of(device, open.route(), to, cause, open.client());
        Instant expires = session.to().plus(open.keptFor());
        return expires.isAfter(clock.now())
                ? fences.guardLate(
                        user, open.route().connectedAt(), () -> store.add(user, session, expires, clock.now()))
                : Futures.done();
    }

    /**
     * When a connection of a dead node ended: when its socket was lost, if the account shows that, or else when the node
     * was last known to be running.
     *
     * @param node null if the registry has forgotten it, which leaves only the device's last noted activity
     */
    public static Instant estimateEnd(AccountSnapshot account, DeviceId device, Route route, @Nullable Member node) {
        Instant began = route.connectedAt().truncatedTo(ChronoUnit.MILLIS);
        Instant running = node != null
                ? node.lastBeat()
                : Optional.ofNullable(account.activity())
                        .filter(activity -> activity.device().equals(device))
                        .map(Activity::at)
                        .orElse(began);
        Stream<Instant> lost = account.events().stream()
                .filter(event -> event.device().equals(device) && !event.at().isBefore(began))
                .filter(event -> event.cause() == Cause.BROKEN || event.cause() == Cause.DRAINED)
                .map(DeviceEvent::at);
        return Stream.concat(Stream.of(running), lost)
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }
}
