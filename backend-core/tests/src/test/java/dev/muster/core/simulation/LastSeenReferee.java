package dev.muster.core.simulation;

import static java.time.Duration.ofMillis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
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
            Instant earliest = scenario.connectionsOf(user).anyMatch(connection -> mayBeLost(connection, proven))
                    ? Instant.EPOCH
                    : heard(user).flatMap(this::nodeFaults).anyMatch(this::overlapsAnotherNodeFault)
                            ? proven.minus(Scenario.LEASE)
                            : proven;
            Instant latest = latestOf(user, this::upperBound);
            scenario.require(
                    !lastSeen.isBefore(earliest) && !lastSeen.isAfter(latest),
                    "Last seen is the last sign of life",
                    user,
                    lastSeen,
                    "not in",
                    earliest,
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
                        || (scenario.faults.anySince(since, Fault.DATA_LOSS)
                                && scenario.faults.anySince(
                                        since, Set.of(Fault.DURABLE_DOWN, Fault.DURABLE_SLOW, Fault.BAD_COMMANDS))));
    }

    /** If it does, the node that was reaping may have failed too. */
    private boolean overlapsAnotherNodeFault(Faults.Occurrence occurrence) {
        return scenario.faults.occurrences.stream()
                .anyMatch(other -> other.host() != null
                        && !other.equals(occurrence)
                        && other.to().isAfter(occurrence.from())
                        && other.from().isBefore(occurrence.from().plus(Scenario.LEASE)));
    }

    /**
     * Returns the faults of the connection's node that began before the node was certain to have released the lease.
     */
    private Stream<Faults.Occurrence> nodeFaults(ConnectionRecord connection) {
        Instant released = storeFailed(connection)
                ? Instant.MAX
                : connection.heardAt.plus(Scenario.LEASE).plusSeconds(2);
        return scenario.faults
                .of(connection.host, connection.dialedAt)
                .filter(occurrence -> occurrence.from().isBefore(released));
    }

    private Duration tolerance(ConnectionRecord connection) {
        return wasAffectedBy(connection, Set.of(Fault.BAD_COMMANDS)) ? Scenario.RECOVERY_MARGIN : ROUND_TRIPS;
    }

    private boolean storeFailed(ConnectionRecord connection) {
        return wasAffectedBy(connection, Fault.OF_THE_LIVE_STORE);
    }

    private boolean wasAffectedBy(ConnectionRecord connection, Set<Fault> faults) {
        return scenario.faults.anySince(
                (connection.promptlyHeardAt.equals(Instant.MIN) ? connection.dialedAt : connection.promptlyHeardAt)
                        .minus(Scenario.FLEET_LEASE)
                        .minus(Scenario.RECOVERY_MARGIN),
                faults);
    }
}
