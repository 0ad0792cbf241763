package dev.muster.core.simulation;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.model.Position;
import dev.muster.core.sim.Population;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A device that connects, disconnects, changes state, watches, shares and moves at random. After {@link #stopActing} it
 * only sends heartbeats, and after {@link #leave} it sends nothing.
 */
final class Phone {
    private static final List<String> PRECISIONS = List.of("none", "coarse", "exact", "exact");

    private final Scenario scenario;
    private final World world;
    private final String user;
    private final String device;
    private final Instant lastDial;
    /** Whether it behaves like a background browser tab, which answers pings but sends no heartbeats. */
    private final boolean throttled;

    private ConnectionRecord connection;
    private Position position;
    private Instant lastHeartbeatAt = Instant.MIN;
    private boolean idle;
    private boolean gone;

    /** It makes no new connection after {@code lastDial}. */
    Phone(Scenario scenario, String user, String device, Instant lastDial) {
        this.scenario = scenario;
        this.user = user;
        this.device = device;
        this.lastDial = lastDial;
        world = scenario.world;
        throttled = world.chance(0.2);
        world.time.after(world.upTo(ofSeconds(3)), this::step);
    }

    void stopActing() {
        idle = true;
    }

    void leave() {
        gone = true;
    }

    private void step() {
        if (gone) {
            return;
        }
        world.time.after(world.upTo(ofSeconds(2)), this::step);
        if (connection == null || connection.isEnded()) {
            if (!idle && world.chance(0.4)) {
                dial();
            }
        } else if (connection.isLive()) {
            if (!throttled && !lastHeartbeatAt.plus(Scenario.HEARTBEAT).isAfter(world.time.now())) {
                lastHeartbeatAt = world.time.now();
                connection.client.send("{'type':'heartbeat'}");
            }
            if (!idle) {
                act();
            }
        }
    }

    private void act() {
        switch (world.random.nextInt(40)) {
            case 0 -> connection.close();
            case 1 -> connection.abort();
            case 2 -> connection.goSilent();
            case 3 -> dial();
            case 4 -> race();
            case 5, 6, 7 -> become(world.anyOf(List.of("online", "away")));
            case 8, 9 -> watch();
            case 10, 11 -> share();
            case 12, 13, 14, 15, 16, 17, 18, 19 -> move();
            default -> {}
        }
    }

    /** Leaves any previous connection open, so that the node has to replace it. */
    private void dial() {
        if (world.time.now().isBefore(lastDial)) {
            connection = scenario.dial(user, device);
            connection.client.hello(world.token(user, ofDays(1)), device);
            watch();
            if (world.chance(0.5)) {
                share();
            }
            move();
        }
    }

    /** Reconnects, and ends the old socket a few milliseconds before or after the new one's hello. */
    private void race() {
        ConnectionRecord old = connection;
        world.time.after(world.upTo(ofMillis(12)), world.chance(0.5) ? old::close : old::abort);
        dial();
    }

    private void become(String state) {
        connection.state = state;
        connection.client.become(state);
    }

    private void watch() {
        connection.watching =
                Scenario.USERS.stream().filter(other -> world.chance(0.6)).toList();
        connection.watchedAt = world.time.now();
        connection.client.watch(connection.watching.toArray(String[]::new));
    }

    private void share() {
        connection.client.send(
                "{'type':'sharing','enabled':%s,'precision':%s,'overrides':%s,'forSeconds':%s,'history':%s}",
                world.chance(0.85),
                world.anyOf(PRECISIONS),
                Map.of(world.anyOf(Scenario.USERS), world.anyOf(PRECISIONS)),
                world.chance(0.1) ? 10 : 3600,
                user.compareTo("c") < 0 && world.chance(0.5));
    }

    /** Moves either a few metres or to a random position. */
    private void move() {
        position = position == null || world.chance(0.5)
                ? anywhere(world)
                : Population.shifted(position, world.random.nextDouble(-40, 40), world.random.nextDouble(-40, 40));
        connection.client.at(position);
    }

    /**
     * Returns a random position in an area of about 9 km by 9 km, so that friends move in and out of range and between
     * cells.
     */
    static Position anywhere(World world) {
        return new Position(51.46 + world.random.nextDouble(0.08), -0.06 + world.random.nextDouble(0.13));
    }
}
