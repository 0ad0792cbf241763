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
            Instant proven = latestOf(user, this::proven);
            Instant earliest = scenario.contactsOf(user).anyMatch(connection -> mayBeLost(connection, proven))
                    ? Instant.EPOCH
                    : heard(user).flatMap(this::nodeFaults).anyMatch(this::struckItsReaperToo)
                            ? proven.minus(Scenario.LEASE)
                            : proven;
            Instant latest = latestOf(user, this::possible);
            scenario.demand(
                    !lastSeen.isBefore(earliest) && !lastSeen.isAfter(latest),
                    "Last seen is the last sign of life",
                    user,
                    lastSeen,
                    "not in",
                    earliest,
                    latest);
            scenario.demand(saved.equals(lastSeen), "Last seen is saved", user, lastSeen, saved);
        }
    }

    private Instant latestOf(String user, Function<ConnectionRecord, Instant> time) {
        return heard(user).map(time).reduce(Instant.EPOCH, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    private Stream<ConnectionRecord> heard(String user) {
        return scenario.contactsOf(user).filter(connection -> !connection.heardAt.equals(Instant.MIN));
    }

    /** Its last heartbeat, unless its node failed before it could write that, or a newer connection had the lease by then. */
    private Instant proven(ConnectionRecord connection) {
        Instant heard = connection.promptlyHeardAt;
        boolean replaced = scenario.contactsOf(connection.user)
                .anyMatch(other -> other.device.equals(connection.device)
                        && other.dialedAt.isAfter(connection.dialedAt)
                        && !other.heardAt.equals(Instant.MIN));
        return heard.equals(Instant.MIN)
                        || replaced
                        || nodeFaults(connection).anyMatch(spell -> spell.from().isBefore(heard.plus(ROUND_TRIPS)))
                ? Instant.EPOCH
                : heard.minus(error(connection));
    }

    /** The node's last beat stands in for a heartbeat if the lease was lost, or ran out before a reaper had read it. */
    private Instant possible(ConnectionRecord connection) {
        Instant lastBeat = nodeFaults(connection)
                .filter(spell -> storeFailed(connection)
                        || spell.from().plus(Scenario.FLEET_LEASE).isAfter(connection.heardAt.plus(Scenario.LEASE))
                        || struckItsReaperToo(spell))
                .map(spell -> spell.fault() == Fault.DRAIN ? spell.to() : spell.from())
                .reduce(connection.heardAt, BinaryOperator.maxBy(Comparator.naturalOrder()));
        return lastBeat.plus(error(connection));
    }

    /** The time is in two places, the live store and either the node or the durable store, and both have failed. */
    private boolean mayBeLost(ConnectionRecord connection, Instant proven) {
        Instant since = proven.minus(Scenario.LEASE).minus(Scenario.AFTERSHOCK);
        return connection.heardAt.isAfter(since)
                && ((storeFailed(connection) && nodeFaults(connection).findAny().isPresent())
                        || (scenario.faults.since(since, Fault.DATA_LOSS)
                                && scenario.faults.since(
                                        since, Set.of(Fault.DURABLE_DOWN, Fault.DURABLE_SLOW, Fault.BAD_COMMANDS))));
    }

    private boolean struckItsReaperToo(Faults.Spell spell) {
        return scenario.faults.spells.stream()
                .anyMatch(other -> other.host() != null
                        && !other.equals(spell)
                        && other.to().isAfter(spell.from())
                        && other.from().isBefore(spell.from().plus(Scenario.LEASE)));
    }

    /** Those that began before the node was sure to have released the lease. */
    private Stream<Faults.Spell> nodeFaults(ConnectionRecord connection) {
        Instant released = storeFailed(connection)
                ? Instant.MAX
                : connection.heardAt.plus(Scenario.LEASE).plusSeconds(2);
        return scenario.faults
                .of(connection.host, connection.dialedAt)
                .filter(spell -> spell.from().isBefore(released));
    }

    private Duration error(ConnectionRecord connection) {
        return struck(connection, Set.of(Fault.BAD_COMMANDS)) ? Scenario.AFTERSHOCK : ROUND_TRIPS;
    }

    private boolean storeFailed(ConnectionRecord connection) {
        return struck(connection, Fault.OF_THE_LIVE_STORE);
    }

    private boolean struck(ConnectionRecord connection, Set<Fault> faults) {
        return scenario.faults.since(
                (connection.promptlyHeardAt.equals(Instant.MIN) ? connection.dialedAt : connection.promptlyHeardAt)
                        .minus(Scenario.FLEET_LEASE)
                        .minus(Scenario.AFTERSHOCK),
                faults);
    }
}
