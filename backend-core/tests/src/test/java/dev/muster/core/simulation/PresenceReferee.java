package dev.muster.core.simulation;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.Account;
import dev.muster.core.presence.LeaseStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * Checks, while faults are being injected, that users go online and offline within the guaranteed times, and that
 * revisions only rise.
 */
final class PresenceReferee {
    private static final Duration OFFLINE_BY_OWN_NODE = Scenario.LEASE.plusSeconds(2);
    private static final Duration OFFLINE_BY_REAPER = Scenario.LEASE.plusSeconds(5);
    private static final Set<Fault> UNRELIABLE = Set.of(Fault.BAD_COMMANDS, Fault.BAD_MESSAGES);

    private static final Set<String> SETTLING_METHODS = Set.of("take", "change", "release", "settle");

    private final Scenario scenario;
    private final World world;
    private final Faults faults;
    private final Map<String, Account> stored = new HashMap<>();
    private final Map<String, Long> highestRevision = new HashMap<>();

    PresenceReferee(Scenario scenario) {
        this.scenario = scenario;
        world = scenario.world;
        faults = scenario.faults;
    }

    void applied(String method, Object[] arguments) {
        if (method.equals("lose")) {
            Scenario.USERS.forEach(user -> stored.put(user, account(user)));
        } else if (SETTLING_METHODS.contains(method)) {
            checkStep(
                    (arguments[0] instanceof LeaseStore.Claim claim ? claim.user() : arguments[0]).toString(), method);
        }
    }

    void sent(ConnectionRecord viewer, JsonNode frame) {
        for (JsonNode seen : frame.path("users")) {
            String user = seen.get("user").asText();
            boolean masked = seen.path("revision").asLong() == 0 && !user.equals(viewer.user);
            Instant since = world.time.now().minus(Scenario.DEBOUNCE).minus(Scenario.RECOVERY_MARGIN);
            if (seen.get("state").asText().equals("offline")
                    && !masked
                    && !faults.anySince(since.minus(Scenario.REREAD), UNRELIABLE)
                    && faults.of(viewer.host, since).findAny().isEmpty()) {
                scenario.require(
                        scenario.connectionsOf(user).noneMatch(connection -> wasLiveSince(connection, since)),
                        "Nobody with a live connection is shown offline",
                        viewer,
                        seen);
            }
        }
    }

    void poll() {
        Instant now = world.time.now();
        if (faults.anySince(now.minus(OFFLINE_BY_REAPER).minus(Scenario.FLEET_LEASE), Fault.OF_THE_LIVE_STORE)) {
            return;
        }
        for (String user : Scenario.USERS) {
            if (account(user).state() == State.OFFLINE) {
                scenario.require(
                        scenario.connectionsOf(user).noneMatch(connection -> wasLiveSince(connection, now)),
                        "Nobody with a live connection is offline",
                        user);
            } else if (faults.isAnyNodeUnharmedSince(now.minus(OFFLINE_BY_REAPER))) {
                scenario.require(
                        scenario.connectionsOf(user).anyMatch(connection -> !now.isAfter(offlineBy(connection))),
                        "Nobody is online past the bound",
                        user);
            }
        }
    }

    private void checkStep(String user, String method) {
        Account before = stored.getOrDefault(user, Account.NEVER_SEEN);
        Account after = account(user);
        stored.put(user, after);
        if (after.state() != before.state() || after.revision() != before.revision()) {
            scenario.require(
                    after.revision() > highestRevision.getOrDefault(user, 0L),
                    "A transition outranks all earlier ones",
                    user,
                    after);
            scenario.require(
                    after.state() != before.state() || faults.anySince(Instant.MIN, Fault.DATA_LOSS),
                    "A revision changes only with the state",
                    user,
                    method,
                    before,
                    after);
            highestRevision.put(user, after.revision());
        }
    }

    /**
     * Returns whether the connection has been live since the given time and must have a lease: its node has been
     * healthy for long enough to renew or restore the lease, and no newer connection has replaced it.
     */
    private boolean wasLiveSince(ConnectionRecord connection, Instant time) {
        return connection.isLive()
                && !connection.welcomedAt.isAfter(time)
                && faults.of(connection.host, time.minus(Scenario.RECOVERY_MARGIN))
                        .findAny()
                        .isEmpty()
                && scenario.connectionsOf(connection.user)
                        .noneMatch(other -> other.device.equals(connection.device)
                                && other.heardAt.isAfter(connection.dialedAt)
                                && other.dialedAt.isAfter(connection.dialedAt));
    }

    /**
     * Returns when the connection must stop keeping its user online. This is later if its node failed and had to be
     * reaped.
     */
    private Instant offlineBy(ConnectionRecord connection) {
        Instant byItsNode = connection.heardAt.plus(OFFLINE_BY_OWN_NODE);
        return faults.of(connection.host, connection.dialedAt)
                .filter(occurrence -> occurrence.from().isBefore(byItsNode))
                .map(occurrence -> occurrence.from().plus(OFFLINE_BY_REAPER))
                .reduce(byItsNode, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    private Account account(String user) {
        return requireNonNullElse(
                Futures.join(world.storeOf(user).leases().read(new UserId(user)))
                        .account(),
                Account.NEVER_SEEN);
    }
}
