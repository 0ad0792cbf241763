package dev.muster.core.simulation;

import static java.time.Duration.ofSeconds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.events.Debt;
import dev.muster.core.loop.Futures;
import dev.muster.core.presence.Account;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks what a receiver of events ends up with, while it is down for much of the run. */
final class EventReferee {
    private final Scenario scenario;
    private final World world;
    private final SimulatedReceiver receiver;
    private final Set<String> transitions = new HashSet<>();
    private boolean healed;

    /** Must be created before the nodes start. */
    EventReferee(Scenario scenario, World world) {
        this.scenario = scenario;
        this.world = world;
        receiver = new SimulatedReceiver(world, () -> world.anyOf(scenario.faults.hosts()));
        world.eventReceivers = process -> List.of(receiver.from(process));
    }

    void begin() {
        world.time.after(world.upTo(ofSeconds(25)), () -> {
            if (!healed) {
                receiver.down = world.chance(0.5);
                receiver.answersLost = world.chance(0.3) ? 0.5 : 0;
                begin();
            }
        });
    }

    List<JsonNode> crossings() {
        return receiver.consumer.events("zone");
    }

    void heal() {
        healed = true;
        receiver.down = false;
        receiver.answersLost = 0;
    }

    void applied(String method, Object[] arguments) {
        if (PresenceReferee.SETTLING_METHODS.contains(method)) {
            String user = Scenario.subjectOf(arguments);
            Account account = scenario.account(user);
            transitions.add(user + " " + account.state().word() + " " + account.revision());
        }
    }

    void check() {
        List<JsonNode> events = receiver.consumer.events("presence");
        for (String user : Scenario.USERS) {
            Account account = scenario.account(user);
            List<String> live = scenario.connectionsOf(user)
                    .filter(ConnectionRecord::isLive)
                    .map(connection -> connection.state)
                    .toList();
            String truth = live.isEmpty() ? "offline" : live.contains("online") ? "online" : "away";
            scenario.require(
                    receiver.consumer.stateOf(user).equals(truth),
                    "The receiver of events ends with the truth",
                    user,
                    truth,
                    receiver.consumer.statesOf(user));
            scenario.require(
                    account.revision() == 0
                            || events.stream()
                                    .anyMatch(
                                            event -> event.get("user").asText().equals(user)
                                                    && event.get("revision").asLong() == account.revision()),
                    "Each user's latest transition is delivered",
                    user,
                    account);
        }
        Map<String, JsonNode> byId = new HashMap<>();
        events.stream()
                .filter(event -> Scenario.USERS.contains(event.get("user").asText()))
                .forEach(event -> scenario.require(
                        transitions.contains(event.get("user").asText() + " "
                                        + event.get("state").asText() + " " + event.get("revision"))
                                && byId.computeIfAbsent(event.get("id").asText(), first -> event)
                                        .equals(event),
                        "An event is a transition that happened, under one id",
                        event));
    }

    void checkWhatIsLeft() {
        check();
        Set<Debt> debts = Futures.join(world.storeOf("fleet").debts().all());
        scenario.require(
                debts.stream()
                        .allMatch(debt -> debt.holder() != null
                                && scenario.log.anySince(Instant.MIN, Occurrence.of(Fault.OF_THE_LIVE_STORE))),
                "No debt is left due",
                debts);
    }
}
