package dev.muster.core.simulation;

import static java.time.Duration.ofSeconds;

import dev.muster.core.auth.Identity;
import dev.muster.core.auth.Role;
import dev.muster.core.geo.Distance;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.ActivePeriod;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.testing.Client;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Sends pings for a few riders to random nodes, sometimes to two at once, and checks what the stores hold at the end.
 */
final class RiderReferee {
    private static final List<String> RIDERS = List.of("r1", "r2", "r3");
    private static final Position DISPATCH = new Position(51.5, 0);

    private record Sent(Instant at, boolean online, Position position) {}

    private final Scenario scenario;
    private final World world;

    private final Map<String, NavigableMap<Instant, Sent>> sent = new TreeMap<>();

    /** For each rider and each acknowledged ping, whether it may have been acknowledged without a second copy. */
    private final Map<String, Map<Instant, Boolean>> acknowledged = new TreeMap<>();

    private boolean idle;

    RiderReferee(Scenario scenario) {
        this.scenario = scenario;
        world = scenario.world;

        for (String rider : RIDERS) {
            sent.put(rider, new TreeMap<>());
            acknowledged.put(rider, new TreeMap<>());
            world.time.after(world.upTo(ofSeconds(5)), () -> ping(rider));
        }
    }

    void stopActing() {
        idle = true;
    }

    void check() {
        World.Host host = scenario.faults.hosts().get(0);

        Map<String, Long> online = new TreeMap<>();
        for (String rider : RIDERS) {
            List<Instant> saved = Futures.join(world.durable
                            .riders()
                            .periods(new UserId(rider), Instant.EPOCH, Instant.MAX, Integer.MAX_VALUE))
                    .stream()
                    .map(ActivePeriod::at)
                    .toList();
            acknowledged
                    .get(rider)
                    .forEach((at, uncopied) -> scenario.requireUnless(
                            uncopied
                                    && scenario.log.anySince(
                                            at, Occurrence.on(world.shardOf(laneOf(rider)), Fault.DATA_LOSS)),
                            () -> saved.contains(at),
                            "No acknowledged ping is lost",
                            rider,
                            at,
                            saved));

            boolean allKnown = sent.get(rider).keySet().containsAll(saved);
            scenario.require(
                    allKnown,
                    "A ping keeps its own time",
                    rider,
                    saved,
                    sent.get(rider).keySet());
            if (!allKnown) {
                return;
            }
            long earned = IntStream.range(1, saved.size())
                    .filter(i -> sent.get(rider).get(saved.get(i - 1)).online())
                    .mapToLong(i ->
                            saved.get(i).getEpochSecond() - saved.get(i - 1).getEpochSecond())
                    .sum();
            long told = world.call(host, "GET /v1/riders/{id}/active-time", "", rider)
                    .get("seconds")
                    .asLong();
            scenario.require(told == earned, "Each second is counted once", rider, told, earned);

            saved.stream()
                    .reduce((earlier, later) -> later)
                    .map(sent.get(rider)::get)
                    .filter(Sent::online)
                    .ifPresent(last -> online.put(rider, Math.round(Distance.meters(DISPATCH, last.position()))));
        }
        Map<String, Long> found = new TreeMap<>();
        world.call(host, "GET /v1/dispatch/nearest?latitude=51.5&longitude=0&radius=20000", "")
                .get("riders")
                .forEach(near ->
                        found.put(near.get("rider").asText(), near.get("meters").asLong()));
        scenario.require(found.equals(online), "Dispatch ends with each rider's latest ping", found, online);
    }

    private static String laneOf(String rider) {
        return "riders-" + RiderLane.of(new UserId(rider));
    }

    /** Returns whether a fault may have kept the ping from its lane, or from the durable store for more than a second. */
    private boolean mayHaveFailed(String rider, World.Host host, Instant sentAt) {
        return scenario.log.mayHaveFailed(laneOf(rider), sentAt)
                || scenario.log.mayHaveFailed(host, sentAt)
                || scenario.log.anySince(
                        sentAt.minus(Scenario.RECOVERY_MARGIN), Occurrence.of(Fault.OF_THE_DURABLE_STORE));
    }

    private void answered(String rider, World.Host host, Instant sentAt, boolean taken) {
        scenario.requireUnless(
                mayHaveFailed(rider, host, sentAt)
                        || scenario.log.anySince(sentAt, Occurrence.on(world.shardOf(laneOf(rider)), Fault.DATA_LOSS)),
                () -> taken,
                "A ping that no fault could touch is taken",
                rider,
                host.id(),
                sentAt);
    }

    /** Dates the ping slightly in the past, so that no node's estimate of the time puts it in the future. */
    private void ping(String rider) {
        if (idle) {
            return;
        }
        Instant at = world.time
                .now()
                .minusSeconds(10)
                .minus(world.upTo(ofSeconds(3)))
                .truncatedTo(ChronoUnit.MILLIS);
        Sent ping =
                sent.get(rider).computeIfAbsent(at, time -> new Sent(time, world.chance(0.8), Phone.anywhere(world)));
        String body = Client.json(
                "{'status':%s,'latitude':%s,'longitude':%s,'timestamp':%s}",
                ping.online() ? "online" : "offline",
                ping.position().latitude(),
                ping.position().longitude(),
                at);
        do {
            World.Host host = world.anyOf(scenario.faults.hosts());
            Instant sentAt = world.time.now();
            Futures.when(
                    world.callAsync(
                            host, new Identity.Staff(Role.SERVICE, "test"), "PATCH /v1/riders/{id}", body, rider),
                    answer -> {
                        if (answer.path("lastPingAt").asText().equals(at.toString())) {
                            acknowledged.get(rider).merge(at, mayHaveFailed(rider, host, sentAt), Boolean::logicalAnd);
                        }
                        answered(rider, host, sentAt, true);
                    },
                    failure -> {
                        scenario.require(
                                failure instanceof Unavailable, "A request fails only for want of a store", failure);
                        answered(rider, host, sentAt, false);
                    });
        } while (world.chance(0.3));
        world.time.after(world.upTo(ofSeconds(8)), () -> ping(rider));
    }
}
