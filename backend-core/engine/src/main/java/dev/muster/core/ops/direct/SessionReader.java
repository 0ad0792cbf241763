package dev.muster.core.ops.direct;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;

import dev.muster.core.fleet.Member;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Route;
import dev.muster.core.model.SessionEnd;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.UserMoment;
import dev.muster.core.ops.UserSessions;
import dev.muster.core.ops.UserSessions.Session;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.DeviceEvent;
import dev.muster.core.presence.OpenSession;
import dev.muster.core.presence.PastSession;
import dev.muster.core.presence.SessionHistory;
import dev.muster.core.presence.SessionStore;
import dev.muster.core.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Joins a user's recorded sessions with those that the live store still holds. */
record SessionReader(OpsStores opsStores, FleetSettings fleet) {
    private static final int MAX_SESSIONS = 1_000;

    /** A caller's "now" may be this far ahead of the deployment's. */
    private static final Duration CLOCKS_DIFFER_BY = ofSeconds(5);

    private record Key(DeviceId device, long connection) {}

    /** The live store is read first, so that a session that ends meanwhile is in at least one of the two. */
    CompletableFuture<UserSessions> read(UserId user, Instant from, Instant to) {
        SessionStore store = opsStores.requireDurable().sessions();
        return OpsStores.unlessUnavailable(opsStores.leases().inspect(user, Set.of()))
                .thenCompose(account -> store.read(user, from, to, MAX_SESSIONS + 1, fleet.now())
                        .thenCombine(store.horizon(), (past, horizon) -> join(account, past, horizon, from, to)));
    }

    CompletableFuture<UserMoment> moment(UserId user, Instant time) {
        if (time.isAfter(fleet.now().plus(CLOCKS_DIFFER_BY))) {
            return completedFuture(unknown(time, "that moment is still to come."));
        }
        return read(user, time, time).thenApply(found -> {
            List<DeviceId> devices = found.sessions().stream()
                    .map(Session::device)
                    .distinct()
                    .sorted()
                    .toList();
            if (!devices.isEmpty()) {
                String names = devices.stream().map(DeviceId::value).collect(joining(" and "));
                return new UserMoment(time, true, devices, found.sessions(), "Connected, on " + names + ".");
            }
            return found.knownFrom() == null || time.isBefore(found.knownFrom())
                    ? unknown(time, whyUnknown(found))
                    : new UserMoment(
                            time, false, List.of(), List.of(), "Not connected: no session covers that moment.");
        });
    }

    private String whyUnknown(UserSessions found) {
        if (found.knownFrom() != null) {
            return "sessions go back only " + Durations.words(Duration.between(found.knownFrom(), found.at()))
                    + ". presence.history keeps them for " + Durations.words(fleet.shortestHistory()) + ".";
        } else if (fleet.memberList() == null || !fleet.shortestHistory().isZero()) {
            return "no ended session covers that moment, and the open ones could not be read.";
        }
        return found.history().isZero()
                ? "sessions are not kept. Set presence.history on the nodes, for example to 7d."
                : "some of the nodes keep no sessions. Set presence.history on all of them.";
    }

    private static UserMoment unknown(Instant time, String why) {
        return new UserMoment(time, null, List.of(), List.of(), "Not known: " + why);
    }

    private UserSessions join(
            Optional<AccountSnapshot> live,
            List<PastSession> past,
            Optional<Instant> horizon,
            Instant from,
            Instant to) {
        Map<Key, Session> all = new HashMap<>();
        past.stream()
                .limit(MAX_SESSIONS)
                .forEach(session -> all.put(new Key(session.device(), session.connection()), view(session)));
        live.ifPresent(account -> account.devices()
                .forEach(device -> route(device)
                        .ifPresent(route -> all.merge(
                                new Key(device.id(), route.connection()),
                                view(account, device, route),
                                // A node that was taken for dead may have come back with its sockets.
                                (stored, held) -> held.to() == null
                                                && requireNonNull(stored.cause())
                                                        .isEstimate()
                                        ? held
                                        : stored))));
        boolean whole = live.isPresent()
                && fleet.memberList() != null
                && !fleet.shortestHistory().isZero();
        return new UserSessions(
                all.values().stream()
                        .filter(session -> session.touches(from, to))
                        .sorted(Comparator.comparing(Session::from).thenComparing(Session::device))
                        .toList(),
                past.size() > MAX_SESSIONS,
                fleet.longestHistory(),
                horizon.filter(any -> whole)
                        .map(time -> Collections.max(List.of(time, fleet.now().minus(fleet.shortestHistory()))))
                        .orElse(null),
                fleet.now());
    }

    /** The connection that the live store has for a device. With history off, none is listed. */
    private Optional<Route> route(AccountSnapshot.Device device) {
        if (device.route() == null) {
            // The lease has run out. If its node is alive, that is about to record the session.
            return device.sessions().stream()
                    .map(OpenSession::route)
                    .findFirst()
                    .filter(this::isOfADeadNode);
        }
        return Optional.of(device.route())
                .filter(route -> !route.equals(Route.UNREADABLE))
                .filter(route -> device.session(route).isPresent()
                        || !fleet.longestHistory().isZero());
    }

    private Session view(AccountSnapshot account, AccountSnapshot.Device device, Route route) {
        String client = device.session(route).map(OpenSession::client).orElse(null);
        Optional<DeviceEvent> lost = account.socketLoss(device.id());
        if (lost.isPresent()) {
            SessionEnd cause = lost.get().cause() == Cause.DRAINED ? SessionEnd.DRAINED : SessionEnd.BROKEN;
            return view(PastSession.of(device.id(), route, lost.get().at(), cause, client));
        } else if (isOfADeadNode(route)) {
            Member node =
                    requireNonNull(fleet.memberList()).member(route.node()).orElse(null);
            Instant to = SessionHistory.estimateEnd(account, device.id(), route, node);
            return view(PastSession.of(device.id(), route, to, SessionEnd.REAPED, client));
        }
        Instant from = route.connectedAt().truncatedTo(ChronoUnit.MILLIS);
        return new Session(device.id(), from, null, null, route.node().name(), client);
    }

    private boolean isOfADeadNode(Route route) {
        return fleet.memberList() != null && !fleet.memberList().isAlive(route.node());
    }

    private static Session view(PastSession past) {
        return new Session(past.device(), past.from(), past.to(), past.cause(), past.node(), past.client());
    }
}
