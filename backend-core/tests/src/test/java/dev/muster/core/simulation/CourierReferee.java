package dev.muster.core.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Identity;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.ActivePeriod;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.testing.Shapes;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Has one courier's phone app report from inside and outside a zone, late and repeatedly, while connections follow them. It checks
 * their pay, the crossings that the receiver gets, and what the followers end with.
 */
final class CourierReferee {
    static final UserId COURIER = new UserId("courier");

    private static final String LANE = "riders-" + RiderLane.of(COURIER);

    /** How old a report is when it is first sent. */
    private static final Duration AGE = ofSeconds(10);

    private final Scenario scenario;
    private final World world;
    private final NavigableSet<Instant> answered = new TreeSet<>();
    private final Set<ConnectionRecord> followers = new LinkedHashSet<>();

    /** Each change of side in the pings that the lane has stored. */
    private final List<String> crossings = new ArrayList<>();

    private boolean idle;

    CourierReferee(Scenario scenario) {
        this.scenario = scenario;
        world = scenario.world;
    }

    void begin() {
        world.call(scenario.faults.hosts().get(0), "PUT /v1/zones/{zone}", Shapes.box(10, 10, 11, 11), "depot");
        report();
    }

    void stopActing() {
        idle = true;
    }

    void applied(String method, Object[] arguments) {
        if (method.equals("put")
                && arguments[0] instanceof Ping ping
                && ping.rider().equals(COURIER)) {
            Ping latest = latest().orElse(null);
            boolean wasInside = crossings.size() % 2 == 1;
            if (ping.equals(latest) && isInside(ping) != wasInside) {
                crossings.add((wasInside ? "exit " : "enter ") + ping.at());
            }
        }
    }

    /** {@code received} are the receiver's zone events, or null if the run has no receiver. */
    void check(List<JsonNode> received) {

        List<Instant> saved =
                Futures.join(world.durable.riders().periods(COURIER, Instant.EPOCH, Instant.MAX, Integer.MAX_VALUE))
                        .stream()
                        .map(ActivePeriod::at)
                        .toList();
        for (Instant at : answered) {
            scenario.requireUnless(
                    mayHaveLostSince(at.plus(AGE)),
                    () -> saved.contains(at),
                    "A report earns whenever it comes",
                    at,
                    saved);
        }
        if (received != null) {
            List<String> firstOfEach = received.stream()
                    .distinct()
                    .map(event ->
                            event.get("change").asText() + " " + event.get("at").asText())
                    .toList();
            scenario.requireUnless(
                    mayHaveLostSince(Instant.MIN),
                    () -> firstOfEach.equals(crossings),
                    "Each crossing is one event, in order",
                    firstOfEach,
                    crossings);
        }
        String lastPingAt = latest().map(ping -> ping.at().toString()).orElse("");
        for (ConnectionRecord follower :
                followers.stream().filter(ConnectionRecord::isLive).toList()) {
            List<JsonNode> frames = follower.client.frames("rider");
            scenario.require(
                    !frames.isEmpty()
                            && frames.get(frames.size() - 1)
                                    .path("lastPingAt")
                                    .asText()
                                    .equals(lastPingAt),
                    "Every follower ends with the truth",
                    follower,
                    lastPingAt,
                    frames);
        }
    }

    private Optional<Ping> latest() {
        return Futures.join(world.storeOf(LANE).lanes().of(COURIER).read(COURIER));
    }

    private static boolean isInside(Ping ping) {
        return ping.location().position().longitude() < 11;
    }

    /** Dates the report in the past, so that no node's estimate of the time puts it in the future. */
    private boolean mayHaveLostSince(Instant time) {
        return scenario.log.anySince(time, Occurrence.on(world.shardOf(LANE), Fault.DATA_LOSS));
    }

    private void report() {
        if (idle) {
            return;
        }
        Instant at = world.time.now().minus(AGE).truncatedTo(ChronoUnit.MILLIS);
        String route = "GET /v1/track/osmand?lat=10.5&lon=" + (world.chance(0.5) ? 10.5 : 11.5) + "&timestamp="
                + at.toEpochMilli();
        do {
            world.time.after(world.chance(0.3) ? world.upTo(ofSeconds(6)) : Duration.ZERO, () -> send(route, at));
        } while (world.chance(0.3));
        scenario.connections.stream()
                .filter(connection -> connection.isLive() && world.chance(0.05) && followers.add(connection))
                .toList()
                .forEach(connection -> connection.client.send("{'type':'follow','riders':[%s]}", COURIER));
        world.time.after(world.between(ofMillis(100), ofSeconds(4)), this::report);
    }

    private void send(String route, Instant at) {
        Futures.when(
                world.callAsync(
                        world.anyOf(scenario.faults.hosts()), new Identity.Tracker(COURIER, Instant.EPOCH), route, ""),
                answer -> answered.add(at),
                failure -> scenario.require(
                        failure instanceof Unavailable, "A request fails only for want of a store", failure));
    }
}
