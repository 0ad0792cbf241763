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

/** Judges last seen once everybody has left. Half of the users left for good while the faults were going on. */
record LastSeenReferee(Scenario scenario) {
    /** A node knows the store's clock to within a round trip, and a reaper reads a heartbeat's time off a lease. */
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

    /** Its last heartbeat, unless its node failed before it could write that, or a newer connection had the lease by then. */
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

    /** The node's last beat stands in for a heartbeat if the lease was lost, or ran out before a reaper had read it. */
    private Instant upperBound(ConnectionRecord connection) {
        Instant lastBeat = nodeFaults(connection)
                .filter(occurrence -> storeFailed(connection)
                        || occurrence.from().plus(Scenario.FLEET_LEASE).isAfter(connection.heardAt.plus(Scenario.LEASE))
                        || overlapsAnotherNodeFault(occurrence))
                .map(occurrence -> occurrence.fault() == Fault.DRAIN ? occurrence.to() : occurrence.from())
                .reduce(connection.heardAt, BinaryOperator.maxBy(Comparator.naturalOrder()));
        return lastBeat.plus(tolerance(connection));
    }

    /** The time is in two places, the live store and either the node or the durable store, and both have failed. */
    private boolean mayBeLost(ConnectionRecord connection, Instant proven) {
        Instant since = proven.minus(Scenario.LEASE).minus(Scenario.RECOVERY_MARGIN);
        return connection.heardAt.isAfter(since)
                && ((storeFailed(connection) && nodeFaults(connection).findAny().isPresent())
                        || (scenario.faults.anySince(since, Fault.DATA_LOSS)
                                && scenario.faults.anySince(
                                        since, Set.of(Fault.DURABLE_DOWN, Fault.DURABLE_SLOW, Fault.BAD_COMMANDS))));
    }

    private boolean overlapsAnotherNodeFault(Faults.Occurrence occurrence) {
        return scenario.faults.occurrences.stream()
                .anyMatch(other -> other.host() != null
                        && !other.equals(occurrence)
                        && other.to().isAfter(occurrence.from())
                        && other.from().isBefore(occurrence.from().plus(Scenario.LEASE)));
    }

    /** Those that began before the node was sure to have released the lease. */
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
