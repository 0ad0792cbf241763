package dev.muster.core.ops;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.archive.Event;
import dev.muster.core.model.Author;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimelineTest {
    private final World world = new World(Map.of("repair.every", "0s"));
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");
    private final Inspector inspector = two.engine().inspector();

    @Test
    void liveChartShowsNoDropWhileNodesAreWritingTheLatestStep() {
        world.pass(ofMillis(400));
        World.Host three = world.start("three");
        world.connect(one, "u", "phone");
        world.connect(three, "v", "phone");
        world.pass(ofSeconds(30));

        for (int tenth = 0; tenth < 110; tenth++) {
            world.pass(ofMillis(100));
            assertThat(latestConnections()).containsExactly(2.0, 2.0);
        }

        three.process().kill();
        world.pass(ofSeconds(13));
        assertThat(latestConnections()).as("a real drop").containsExactly(1.0, 1.0);
    }

    @Test
    void outageOfOneShardNamesItsSlots() {
        world.setAway(1, true);
        world.pass(ofSeconds(20));
        world.setAway(1, false);
        world.pass(ofSeconds(5));

        assertThat(world.await(inspector.events(TimeRange.last(ofDays(7), world.time.now())))
                        .events())
                .filteredOn(event -> event.kind().isHarmful())
                .map(Event::text)
                .containsExactly("shard-1 (slots 5462–10923) did not answer.");
    }

    @Test
    void eventsThatEveryNodeSawAreShownOnceAndOutliveTheLiveStore() {
        world.start("three");
        world.pass(ofSeconds(5));
        one.process().kill();
        world.pass(ofSeconds(30));
        world.conditions.liveStoreDown = true;
        world.pass(ofSeconds(40));
        world.conditions.liveStoreDown = false;
        world.pass(ofSeconds(30));
        world.await(two.engine().operator(new Author("sre", "Ticket 7")).note("Unlock"));
        world.pass(ofSeconds(2));
        world.emptyLiveStore();
        world.pass(ofSeconds(30));

        List<Event> events = world.await(inspector.events(TimeRange.last(ofDays(7), world.time.now())))
                .events();
        assertThat(events)
                .map(event -> event.kind().word())
                .containsExactly(
                        "data-loss", "audit", "outage", "node-died", "node-started", "node-started", "node-started");
        assertThat(events.get(1).by()).isEqualTo(new Author("sre", "Ticket 7"));
        assertThat(events.get(2).length()).isBetween(ofSeconds(40), ofSeconds(44));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 30})
    void deathIsShownOnceThoughTheRegistryIsLostSecondsLater(int seconds) {
        world.start("three");
        world.pass(ofSeconds(5));
        one.process().kill();
        world.pass(ofSeconds(seconds));
        world.emptyLiveStore();
        world.pass(ofMinutes(1));

        assertThat(deaths()).containsExactly("one went silent.");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 300, 600, 5_000})
    void nodeThatStoppedInGoodOrderIsNotCalledDeadWhenTheRegistryIsLost(int millisLater) {
        world.start("three");
        world.pass(ofSeconds(5));
        world.await(one.engine().stop());
        one.process().kill();
        world.pass(ofMillis(millisLater));
        world.emptyLiveStore();
        world.pass(ofMinutes(1));

        assertThat(deaths()).isEmpty();
    }

    private List<String> deaths() {
        return world.await(inspector.events(TimeRange.last(ofDays(7), world.time.now()))).events().stream()
                .filter(event -> event.kind() == Event.Kind.NODE_DIED)
                .map(Event::text)
                .toList();
    }

    @Test
    @Tag("heavy")
    void ratesAddUpTheNodesAndCoarsenWithTheRange() {
        Client flapping = world.connect(one, "u", "phone");
        world.connect(two, "v", "phone");
        flapping.socket().abort();
        world.pass(ofSeconds(20));
        world.connect(one, "u", "phone");
        world.pass(ofMinutes(2));

        Rates young = world.await(inspector.rates(TimeRange.last(ofDays(7), world.time.now())));
        assertThat(young.step()).isEqualTo(ofSeconds(10));
        assertThat(young.points()).last().extracting(Rates.Sample::connections).isEqualTo(2L);
        assertThat(young.points().stream().mapToLong(Rates.Sample::flaps).sum()).isOne();

        world.pass(ofMinutes(130));
        Rates old = world.await(inspector.rates(TimeRange.last(ofDays(7), world.time.now())));
        assertThat(old.step()).isEqualTo(ofMinutes(5));
        assertThat(old.points().stream().mapToLong(Rates.Sample::flaps).sum()).isOne();
        assertThat(old.points().get(5).heartbeats())
                .as("two devices that answer a ping every 40 s")
                .isBetween(0.045, 0.055);
    }

    /** The last point of the rates, and that of the chart. */
    private List<Double> latestConnections() {
        TimeRange range = TimeRange.last(ofMinutes(15), world.time.now());
        List<Rates.Sample> rates = world.await(inspector.rates(range)).points();
        List<History.Point> chart = world.await(
                        inspector.monitoring().history(range, HistoryQuery.of(List.of(Figure.CONNECTIONS), null)))
                .lines()
                .get(0)
                .points();
        return List.of(
                (double) rates.get(rates.size() - 1).connections(),
                chart.get(chart.size() - 1).value());
    }
}
