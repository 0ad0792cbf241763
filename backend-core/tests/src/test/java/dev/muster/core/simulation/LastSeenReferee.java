package dev.muster.core.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Checks each user's last seen time after all devices have left. About half of the users leave for good during the
 * faults.
 */
record LastSeenReferee(Scenario scenario) {
    /**
     * The usual tolerance. A node knows the store's clock only to within a round trip, and a reaper works out a
     * heartbeat's time from its lease.
     */
    private static final Duration ROUND_TRIPS = ofMillis(20);

    void check() {
        World world = scenario.world;
        for (String user : Scenario.USERS) {
            JsonNode read = world.presence(scenario.faults.hosts().get(0), user);
            Instant lastSeen =
                    read.has("lastSeen") ? Instant.parse(read.get("lastSeen").asText()) : Instant.EPOCH;
            Instant saved = Futures.join(world.durable.lastSeen().load(new UserId(user)))
                    .map(last -> last.activity().at())
                    .orElse(Instant.EPOCH);
            Instant proven = latestOf(user, this::lowerBound);
            Instant earliest = heard(user).flatMap(this::nodeFaults).anyMatch(this::overlapsAnotherNodeFault)
                    ? proven.minus(Scenario.LEASE)
                    : proven;
            Instant latest = latestOf(user, this::upperBound);
            scenario.requireUnless(
                    scenario.connectionsOf(user).anyMatch(connection -> mayBeLost(connection, proven)),
                    () -> !lastSeen.isBefore(earliest),
                    "Last seen is no earlier than the last sign of life",
                    user,
                    lastSeen,
                    earliest);
            scenario.require(
                    !lastSeen.isAfter(latest),
                    "Last seen is no later than the last sign of life",
                    user,
                    lastSeen,
                    latest);
            scenario.require(saved.equals(lastSeen), "Last seen is saved", user, lastSeen, saved);
        }
    }

    private Instant latestOf(String user, Function<ConnectionRecord, Instant> time) {
        return heard(user).map(time).reduce(Instant.EPOCH, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    private Stream<ConnectionRecord> heard(String user) {
        return scenario.connectionsOf(user).filter(connection -> !connection.heardAt.equals(Instant.MIN));
    }

    /**
     * Returns the earliest last seen time that this connection allows, which is its last heartbeat. There is no bound
     * if its node failed before it could write that heartbeat, or if a newer connection had taken the lease.
     */
    private Instant lowerBound(ConnectionRecord connection) {
        Instant heard = connection.promptlyHeardAt;
        boolean replaced = scenario.connectionsOf(connection.user)
                .anyMatch(other -> other.device.equals(connection.device)
                        && other.dialedAt.isAfter(connection.dialedAt)
                        && !other.heardAt.equals(Instant.MIN));
        return heard.equals(Instant.MIN)
                        || replaced
                        || nodeFaults(connection)
                                .anyMatch(occurrence -> occurrence.from().isBefore(heard.plus(ROUND_TRIPS)))
                ? Instant.EPOCH
                : heard.minus(tolerance(connection));
    }

    /**
     * Returns the latest last seen time that this connection allows. The node's own last heartbeat is used in place of
     * the device's if the lease was lost, or expired before a reaper read it.
     */
    private Instant upperBound(ConnectionRecord connection) {
        Instant lastBeat = nodeFaults(connection)
                .filter(occurrence -> storeFailed(connection)
                        || occurrence.from().plus(Scenario.FLEET_LEASE).isAfter(connection.heardAt.plus(Scenario.LEASE))
                        || overlapsAnotherNodeFault(occurrence))
                .map(occurrence -> occurrence.fault() == Fault.DRAIN ? occurrence.to() : occurrence.from())
                .reduce(connection.heardAt, BinaryOperator.maxBy(Comparator.naturalOrder()));
        return lastBeat.plus(tolerance(connection));
    }

    /**
     * Returns whether both copies of the last seen time may have been lost. One is in the live store, and the other is
     * in the node or the durable store.
     */
    private boolean mayBeLost(ConnectionRecord connection, Instant proven) {
        Instant since = proven.minus(Scenario.LEASE).minus(Scenario.RECOVERY_MARGIN);
        return connection.heardAt.isAfter(since)
                && ((storeFailed(connection) && nodeFaults(connection).findAny().isPresent())
                        || (scenario.log.anySince(
                                        since, Occurrence.on(scenario.world.shardOf(connection.user), Fault.DATA_LOSS))
                                && scenario.log.anySince(since, Occurrence.of(Fault.OF_THE_DURABLE_STORE))));
    }

    /** If it does, the node that was reaping may have failed too. */
    private boolean overlapsAnotherNodeFault(Occurrence occurrence) {
        return scenario.log.all.stream()
                .anyMatch(other -> other.host() != null
                        && !other.equals(occurrence)
                        && other.to().isAfter(occurrence.from())
                        && other.from().isBefore(occurrence.from().plus(Scenario.LEASE)));
    }

    /**
     * Returns the faults of the connection's node that began before the node was certain to have released the lease.
     */
    private Stream<Occurrence> nodeFaults(ConnectionRecord connection) {
        Instant expiry = connection.heardAt.plus(Scenario.LEASE).plusSeconds(2);
        Instant released = storeFailed(connection)
                ? Instant.MAX
                : scenario.log
                        .of(connection.host, connection.heardAt)
                        .filter(fault -> fault.from().isBefore(expiry))
                        // A node that is back from a fault releases nothing while it doubts the store.
                        .map(fault -> fault.to().plus(Scenario.RECOVERY_MARGIN))
                        .reduce(expiry, BinaryOperator.maxBy(Comparator.naturalOrder()));
        return scenario.log
                .of(connection.host, connection.dialedAt)
                .filter(occurrence -> occurrence.from().isBefore(released));
    }

    private Duration tolerance(ConnectionRecord connection) {
        return wasAffectedBy(connection, Occurrence.of(Fault.BAD_COMMANDS))
                ? Scenario.RECOVERY_MARGIN
                : wasAffectedBy(connection, Occurrence.of(Fault.OVERLOAD)) ? ofSeconds(1) : ROUND_TRIPS;
    }

    private boolean storeFailed(ConnectionRecord connection) {
        World world = scenario.world;
        // A reaper also needs the registry and the roster.
        boolean reaped =
                scenario.log.of(connection.host, connection.dialedAt).findAny().isPresent();
        // To a node that is cut off, the store has failed.
        return wasAffectedBy(
                        connection,
                        Occurrence.of(Fault.CUT_OFF).and(fault -> fault.host().equals(connection.host)))
                || (reaped ? Stream.of(connection.user, "fleet", connection.host.id()) : Stream.of(connection.user))
                        .anyMatch(key ->
                                wasAffectedBy(connection, Occurrence.on(world.shardOf(key), Fault.OF_THE_LIVE_STORE)));
    }

    private boolean wasAffectedBy(ConnectionRecord connection, Predicate<Occurrence> faults) {
        return scenario.log.anySince(
                (connection.promptlyHeardAt.equals(Instant.MIN) ? connection.dialedAt : connection.promptlyHeardAt)
                        .minus(Scenario.FLEET_LEASE)
                        .minus(Scenario.RECOVERY_MARGIN),
                faults);
    }
}
