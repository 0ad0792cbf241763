package dev.muster.core.simulation;

import static java.time.Duration.ofSeconds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.geo.Distance;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.Fix;
import dev.muster.core.nearby.PositionStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Checks that nobody blinks out: a friend leaves a nearby list only for a reason that the stores show. */
final class BlinkReferee {
    /** How far behind the stores a node may be. */
    private static final Duration LAG = ofSeconds(2);

    private static final Set<String> MOVING_METHODS = Set.of("put", "share", "restore", "removeIfOffline");

    /** What the store held for a user until some time. {@code fix} is null if it held no position. */
    private record Held(Fix fix, long rulesVersion, Instant until) {}

    private final Scenario scenario;
    private final World world;
    private final FaultLog log;
    private final Map<String, Deque<Held>> recent = new HashMap<>();
    private final Map<List<Object>, Position> shown = new HashMap<>();

    BlinkReferee(Scenario scenario) {
        this.scenario = scenario;
        world = scenario.world;
        log = scenario.log;
    }

    void poll() {
        Scenario.USERS.forEach(this::look);
    }

    void applied(String method, Object[] arguments) {
        if (MOVING_METHODS.contains(method) && Scenario.subjectOf(arguments) != null) {
            look(Scenario.subjectOf(arguments));
        }
    }

    void sent(ConnectionRecord viewer, JsonNode frame) {
        for (JsonNode gone : frame.path("gone")) {
            String friend = gone.asText();
            Position last = shown.remove(List.of(viewer, friend));
            scenario.requireUnless(
                    isExcused(viewer, friend),
                    () -> hasReason(viewer, friend, last),
                    "Nobody blinks out",
                    viewer,
                    friend);
        }
        frame.path("friends")
                .forEach(near -> shown.put(
                        List.of(viewer, near.get("user").asText()),
                        new Position(
                                near.get("latitude").asDouble(),
                                near.get("longitude").asDouble())));
    }

    private void look(String user) {
        PositionStore.StoredPosition stored =
                Futures.join(world.storeOf(user).positions().read(new UserId(user)));
        Deque<Held> held = recent.computeIfAbsent(user, first -> new ArrayDeque<>());
        held.add(new Held(
                stored.fix(), stored.rules() == null ? 0 : stored.rules().version(), world.time.now()));
        held.removeIf(old -> old.until().isBefore(world.time.now().minus(LAG)));
    }

    private boolean hasReason(ConnectionRecord viewer, String friend, Position lastShown) {
        look(viewer.user);
        look(friend);
        List<Held> own = List.copyOf(recent.get(viewer.user));
        List<Held> theirs = List.copyOf(recent.get(friend));
        if (Stream.concat(own.stream(), theirs.stream())
                        .anyMatch(
                                held -> held.fix() == null || held.fix().left().compareTo(LAG) < 0)
                || theirs.stream().map(Held::rulesVersion).distinct().count() > 1
                || scenario.privacy.mayBeHiddenFromNearby(viewer, friend)) {
            return true;
        }
        return Stream.concat(
                        Stream.ofNullable(lastShown),
                        theirs.stream()
                                .map(held -> held.fix().position())
                                .flatMap(exact -> Stream.of(exact, Grid.COARSE.centre(exact))))
                .anyMatch(there -> own.stream()
                        .anyMatch(here ->
                                Distance.meters(here.fix().position(), there) > FinalStateReferee.RADIUS_METERS));
    }

    /** A node that has missed an update, or cannot read the rules, rightly takes the friend off the list. */
    private boolean isExcused(ConnectionRecord viewer, String friend) {
        Instant now = world.time.now();
        Instant since = now.minus(Scenario.RECOVERY_MARGIN);
        return log.anySince(since.minus(Scenario.REREAD), Occurrence.of(Fault.BAD_MESSAGES, Fault.BAD_COMMANDS))
                || log.anySince(since, Occurrence.of(Fault.OF_THE_DURABLE_STORE).or(Occurrence.on(viewer.host)))
                || Stream.of(viewer.user, friend)
                        .anyMatch(user -> log.mayHaveFailed(user, now.minus(LAG))
                                || log.mayBeRestoring(user, viewer.host, now.minus(Scenario.FLEET_LEASE))
                                || scenario.connectionsOf(user)
                                        .anyMatch(sender -> log.of(sender.host, since.minus(Scenario.FLEET_LEASE))
                                                .findAny()
                                                .isPresent()));
    }
}
