package dev.muster.core.sim;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.drills.DrillRun;
import dev.muster.core.drills.Drills;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.node.Settings;
import dev.muster.core.simulation.World;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What the drills measure, on virtual time. */
class DrillFiguresTest {
    private static final Map<String, String> SETTINGS = Map.of("nearby.split-above", "8", "nearby.direct-above", "20");

    private final World world = new World(SETTINGS);
    private final World.Host node = world.start("one");
    private final Loop loop = node.process();
    private boolean unreachable;

    @Test
    void stormThatEndsWithinTheGracePeriodHasNoFalseOffline() {
        assertThat(afterStorm(Duration.ZERO))
                .matches("\\d\\d devices reconnected within 0.\\d s; 0 false offlines; slowest .*");
    }

    @Test
    void stormThatOutlastsTheGracePeriodCountsItsFalseOfflines() {
        // Only those who are back can be told, so half of the attempts get through.
        assertThat(afterStorm(ofSeconds(25)))
                .matches("\\d\\d devices reconnected within [23]\\d.\\d s; [1-9]\\d* false offlines?; .*");
    }

    @Test
    void matchDayStepsItsCellUpAndDownAgainAndNobodyBlinksOut() {
        Residents residents = new Residents(10, 1);
        residents.readStreets();
        residents.approaches().join();
        RunningDrill match = world.await(loop.call(() -> MatchDay.start(
                residents,
                world.durable.directory(),
                new ScriptedClient.Network(InProcessSocket.dialer(node.engine()), world.signer(), loop),
                world.storeOf("fleet").policies(),
                Settings.of(SETTINGS).shared())));

        DrillRun run;
        Instant began = world.time.now();
        do {
            world.pass(ofSeconds(2));
            run = onLoop(() -> match.advance(began, Duration.between(began, world.time.now())));
        } while (!run.isOver());

        assertThat(run.figures())
                .matches(
                        "120 fans sent [\\d,]+ positions; policy cell → split → direct → (split → )?cell; 0 friends blinked out");
        assertThat(Duration.between(began, world.time.now())).isLessThan(ofMinutes(5));
        assertThat(new Grid(6).geohash(Residents.OLD_TRAFFORD)).isEqualTo(Drills.MATCH_GEOHASH);
    }

    /** Drops every connection, and keeps half of the devices from getting back for this long. */
    private String afterStorm(Duration outage) {
        Population population = Population.of(60, 1);
        Futures.join(world.durable.directory().befriend(population.friendships()));
        int[] getThrough = {0};
        ClientSocket.Dialer dialer = listener -> {
            if (unreachable && getThrough[0]-- <= 0) {
                listener.closed(1006, "unreachable");
                return new NoSocket();
            }
            return InProcessSocket.dialer(node.engine()).dial(listener);
        };
        Crowd crowd = new Crowd(
                population, new RandomWalks(60), Crowd.RECONNECT_WITHIN, List.of(dialer), world.signer(), loop);
        crowd.arrive(1_000);
        world.pass(ofSeconds(15));

        getThrough[0] = 30;
        unreachable = !outage.isZero();
        Observation seen = onLoop(() -> crowd.counters().observe(ofSeconds(7)));
        world.await(loop.call(() -> crowd.faults().reconnectAll()));
        world.pass(outage);
        unreachable = false;
        world.pass(ofSeconds(30));
        return onLoop(seen::figures);
    }

    private <T> T onLoop(Supplier<T> work) {
        return world.await(loop.call(() -> completedFuture(work.get())));
    }

    /** A connection that never opened. */
    private static final class NoSocket implements ClientSocket {
        @Override
        public void send(String text) {}

        @Override
        public void close() {}

        @Override
        public void goSilent() {}

        @Override
        public void abort() {}
    }
}
