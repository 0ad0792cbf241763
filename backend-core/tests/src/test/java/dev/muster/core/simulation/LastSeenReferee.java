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
            Instant earliest = scenario.contactsOf(user).anyMatch(contact -> mayBeLost(contact, proven))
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

    private Instant latestOf(String user, Function<Contact, Instant> time) {
        return heard(user).map(time).reduce(Instant.EPOCH, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    private Stream<Contact> heard(String user) {
        return scenario.contactsOf(user).filter(contact -> !contact.heardAt.equals(Instant.MIN));
    }

    /** Its last heartbeat, unless its node failed before it could write that, or a newer connection had the lease by then. */
    private Instant proven(Contact contact) {
        Instant heard = contact.promptlyHeardAt;
        boolean replaced = scenario.contactsOf(contact.user)
                .anyMatch(other -> other.device.equals(contact.device)
                        && other.dialedAt.isAfter(contact.dialedAt)
                        && !other.heardAt.equals(Instant.MIN));
        return heard.equals(Instant.MIN)
                        || replaced
                        || nodeFaults(contact).anyMatch(spell -> spell.from().isBefore(heard.plus(ROUND_TRIPS)))
                ? Instant.EPOCH
                : heard.minus(error(contact));
    }

    /** The node's last beat stands in for a heartbeat if the lease was lost, or ran out before a reaper had read it. */
    private Instant possible(Contact contact) {
        Instant lastBeat = nodeFaults(contact)
                .filter(spell -> storeFailed(contact)
                        || spell.from().plus(Scenario.FLEET_LEASE).isAfter(contact.heardAt.plus(Scenario.LEASE))
                        || struckItsReaperToo(spell))
                .map(spell -> spell.fault() == Fault.DRAIN ? spell.to() : spell.from())
                .reduce(contact.heardAt, BinaryOperator.maxBy(Comparator.naturalOrder()));
        return lastBeat.plus(error(contact));
    }

    /** The time is in two places, the live store and either the node or the durable store, and both have failed. */
    private boolean mayBeLost(Contact contact, Instant proven) {
        Instant since = proven.minus(Scenario.LEASE).minus(Scenario.AFTERSHOCK);
        return contact.heardAt.isAfter(since)
                && ((storeFailed(contact) && nodeFaults(contact).findAny().isPresent())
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
    private Stream<Faults.Spell> nodeFaults(Contact contact) {
        Instant released = storeFailed(contact)
                ? Instant.MAX
                : contact.heardAt.plus(Scenario.LEASE).plusSeconds(2);
        return scenario.faults
                .of(contact.host, contact.dialedAt)
                .filter(spell -> spell.from().isBefore(released));
    }

    private Duration error(Contact contact) {
        return struck(contact, Set.of(Fault.BAD_COMMANDS)) ? Scenario.AFTERSHOCK : ROUND_TRIPS;
    }

    private boolean storeFailed(Contact contact) {
        return struck(contact, Fault.OF_THE_LIVE_STORE);
    }

    private boolean struck(Contact contact, Set<Fault> faults) {
        return scenario.faults.since(
                (contact.promptlyHeardAt.equals(Instant.MIN) ? contact.dialedAt : contact.promptlyHeardAt)
                        .minus(Scenario.FLEET_LEASE)
                        .minus(Scenario.AFTERSHOCK),
                faults);
    }
}
