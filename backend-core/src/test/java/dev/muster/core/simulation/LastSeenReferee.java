package dev.muster.core.simulation;

import static java.time.Duration.ofMillis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.model.Futures;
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
            Instant earliest = latestOf(user, this::earliest);
            Instant latest = latestOf(user, this::latest);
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
        return scenario.contactsOf(user)
                .filter(contact -> !contact.heardAt.equals(Instant.MIN))
                .map(time)
                .reduce(Instant.EPOCH, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    /** What a connection's last heartbeat proves, unless it went no further than a node that then failed, or had lost its lease to another. */
    private Instant earliest(Contact contact) {
        Instant heard = contact.promptlyHeardAt;
        if (heard.equals(Instant.MIN) || wasReplaced(contact)) {
            return Instant.EPOCH;
        }
        boolean unwritten = nodeFaults(contact)
                .anyMatch(spell ->
                        spell.from().isBefore(heard.plus(ROUND_TRIPS)) || struck(contact, Fault.OF_THE_LIVE_STORE));
        return unwritten ? Instant.EPOCH : heard.minus(error(contact));
    }

    /** The node's last beat stands in for a heartbeat that nobody read off the lease in time. */
    private Instant latest(Contact contact) {
        boolean unread = struck(contact, Fault.OF_THE_LIVE_STORE)
                || scenario.faults.hosts().stream()
                        .allMatch(host -> scenario.faults.spells.stream()
                                .anyMatch(spell -> spell.host() != null
                                        && spell.host()
                                                .id()
                                                .name()
                                                .equals(host.id().name())
                                        && spell.to().isAfter(contact.heardAt)));
        return nodeFaults(contact)
                .filter(spell -> unread)
                .map(spell -> spell.fault() == Fault.DRAIN ? spell.to() : spell.from())
                .reduce(contact.heardAt, BinaryOperator.maxBy(Comparator.naturalOrder()))
                .plus(error(contact));
    }

    private boolean wasReplaced(Contact contact) {
        return scenario.contactsOf(contact.user)
                .anyMatch(other -> other.device.equals(contact.device)
                        && other.heardAt.isAfter(contact.dialedAt)
                        && !other.equals(contact)
                        && other.dialedAt.isBefore(contact.heardAt)
                        && other.dialedAt.isAfter(contact.dialedAt));
    }

    /** Those that began before the node could be sure to have released the lease. */
    private Stream<Faults.Spell> nodeFaults(Contact contact) {
        Instant released = struck(contact, Fault.OF_THE_LIVE_STORE)
                ? Instant.MAX
                : contact.heardAt.plus(Scenario.LEASE).plusSeconds(2);
        return scenario.faults
                .of(contact.host, contact.dialedAt)
                .filter(spell -> spell.from().isBefore(released));
    }

    private Duration error(Contact contact) {
        return struck(contact, Set.of(Fault.BAD_COMMANDS)) ? Scenario.AFTERSHOCK : ROUND_TRIPS;
    }

    private boolean struck(Contact contact, Set<Fault> faults) {
        return scenario.faults.since(contact.heardAt.minus(Scenario.FLEET_LEASE).minus(Scenario.AFTERSHOCK), faults);
    }
}
