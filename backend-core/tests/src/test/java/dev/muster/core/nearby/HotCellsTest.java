package dev.muster.core.nearby;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.archive.Event;
import dev.muster.core.geo.Distance;
import dev.muster.core.model.Author;
import dev.muster.core.model.Position;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.PinRequest;
import dev.muster.core.ops.PolicyList;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.sim.Population;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import dev.muster.core.testing.Client;
import dev.muster.core.text.Json;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HotCellsTest {
    /** 300 m from its cell's western edge. */
    private static final Position HERE = new Position(51.57, -0.3033);

    private static final String CELL = "gcpv3";

    private final World world = new World(Map.of(
            "nearby.split-above", "4", "nearby.direct-above", "10", "nearby.cap-above", "30", "nearby.interval", "5s"));
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");
    private final Operator operator = one.engine().operator(new Author("test", ""));
    private Client mover;
    private Client outsider;
    private int fixes;

    @BeforeEach
    void placeOneFriendInTheCellAndOneOutside() {
        world.befriend("mover", "outsider");
        mover = world.connect(one, "mover", "phone").share("exact");
        outsider = world.connect(two, "outsider", "phone").share("exact");
    }

    @Test
    void policyRisesWithTheRateAndFallsOnlyWellBelowIt() {
        assertThat(Stream.of(3, 6, 3, 14, 7, 40, 9, 6, 3, 1).map(this::policyAt))
                .containsExactly(
                        "cell",
                        "split",
                        "split",
                        "direct",
                        "direct",
                        "direct, capped at 10 s",
                        "direct, capped at 10 s",
                        "direct",
                        "split",
                        "cell");
        assertThat(outsider.frames("nearby"))
                .as("nobody blinks out")
                .allMatch(frame -> frame.get("gone").isEmpty());
        assertThat(world.await(one.engine().inspector().events(TimeRange.last(ofHours(1), world.time.now())))
                        .events())
                .filteredOn(event -> event.kind() == Event.Kind.POLICY)
                .hasSize(6)
                .allMatch(event -> event.text().contains(CELL)
                        && !Json.write(event.withoutCells()).contains(CELL));
    }

    @ParameterizedTest
    @CsvSource({"CELL,cell:gcpv3,1", "SPLIT,cell:gcpv3..,1024", "DIRECT,user:.*,1"})
    void pinMovesEveryNodeToItsChannelsUntilItExpires(CellMode mode, String channels, int count) {
        pin(mode, 0, 20);
        run(1, 10);
        assertThat(report().behind()).isEmpty();
        assertThat(world.channels(two))
                .filteredOn(name -> name.matches("cell:gcpv3.*|user:.*"))
                .hasSize(count)
                .allMatch(name -> name.matches(channels));
        assertThat(seenNorth()).isEqualTo(fixes);

        run(1, 20);
        assertThat(report().line()).isEqualTo(new PolicyList.CellSummary(CELL, CellPolicy.USUAL, null, null));
        assertThat(world.channels(two))
                .filteredOn(name -> name.matches("cell:gcpv3.*|user:.*"))
                .containsExactly("cell:gcpv3");
    }

    @Test
    void directSparesANodeWhoseViewersHaveNoFriendThere() {
        World.Host three = world.start("three");
        Client stranger = world.connect(three, "stranger", "phone").share("exact");
        pin(CellMode.DIRECT, 0, 60);
        run(1, 6);
        stranger.at(HERE);
        world.settle();
        run(1, 5);

        assertThat(three.engine().telemetry().total(Count.LOCATION_DELIVERIES))
                .as("the outsider's five fixes, in a usual cell")
                .isEqualTo(5);
    }

    @Test
    void capDelaysFixesAndTheNewestArrives() {
        pin(CellMode.CELL, 8, 600);
        run(1, 5);
        long before = one.engine().telemetry().total(Count.LOCATION_PUBLISHES);
        run(2, 80);
        assertThat(one.engine().telemetry().total(Count.LOCATION_PUBLISHES) - before)
                .isEqualTo(10);
        assertThat(mover.lastAnswer().get("nextMs").asInt()).isGreaterThanOrEqualTo(8_000);
        assertThat(seenNorth()).isLessThan(fixes);

        run(0, 8);
        assertThat(seenNorth()).isEqualTo(fixes);
        assertThat(outsider.frames("nearby"))
                .allMatch(frame -> frame.get("gone").isEmpty());
    }

    @Test
    void turningSharingOffBypassesTheCapAndTheDelayedFixStaysUnseen() {
        pin(CellMode.DIRECT, 8, 600);
        run(2, 10);
        mover.send("{'type':'sharing','enabled':false}");
        world.settle();
        assertThat(outsider.nearby()).isEmpty();

        int frames = outsider.frames("nearby").size();
        run(0, 10);
        assertThat(outsider.frames("nearby")).hasSize(frames);
    }

    @Test
    void oldRouteStaysUntilAFrozenNodeHasAdoptedTheNewOne() {
        run(1, 3);
        pin(CellMode.DIRECT, 0, 600);
        world.pass(ofMillis(1_100));
        two.process().freeze(ofSeconds(6));
        run(1, 5);
        assertThat(report().line().leaving()).isEqualTo(CellMode.CELL);

        run(1, 6);
        assertThat(report().line().leaving()).isNull();
        assertThat(seenNorth()).isEqualTo(fixes);
    }

    @Test
    void pinOutlivesTheLiveStoreAndCanBeTakenAway() {
        pin(CellMode.SPLIT, 0, 600);
        run(1, 6);
        world.emptyLiveStore();
        run(1, 3);
        assertThat(report().line().policy().mode()).isEqualTo(CellMode.SPLIT);

        world.await(operator.unpin(CELL.toUpperCase(Locale.ROOT)));
        run(1, 15);
        assertThat(report().line().policy()).isEqualTo(CellPolicy.USUAL);
        assertThatThrownBy(() -> world.await(operator.unpin(CELL))).hasMessage("Cell gcpv3 is not pinned.");
        assertThatThrownBy(() -> world.await(operator.unpin("gcpa9"))).hasMessageContaining("geohash of 5 characters");
        assertThatThrownBy(() -> world.await(operator.unpin("zzzzz"))).hasMessageContaining("always direct");
    }

    @Test
    void friendsAtThePoleUseOnlyTheirOwnChannels() {
        mover.at(89.99, 179);
        outsider.at(89.99, -1);
        world.settle();

        assertThat(outsider.nearby().get("mover").get("meters").asInt()).isEqualTo(2224);
        assertThat(world.channels(two))
                .noneMatch(name -> name.startsWith("cell:"))
                .filteredOn(name -> name.startsWith("user:"))
                .hasSize(1);
    }

    private String policyAt(int perSecond) {
        run(perSecond, 40);
        return report().line().policy().words();
    }

    /** The mover goes a metre north with each fix. The outsider reports every second, from 1 km to the west. */
    private void run(int perSecond, int seconds) {
        for (int second = 0; second < seconds; second++) {
            outsider.at(Population.shifted(HERE, 0, -1_000));
            for (int i = 0; i < Math.max(1, perSecond); i++) {
                if (perSecond > 0) {
                    mover.at(Population.shifted(HERE, ++fixes % 1_000, 0));
                }
                world.pass(ofSeconds(1).dividedBy(Math.max(1, perSecond)));
            }
        }
    }

    private long seenNorth() {
        return Math.round(Distance.meters(
                HERE,
                new Position(outsider.nearby().get("mover").get("latitude").asDouble(), HERE.longitude())));
    }

    private void pin(CellMode mode, int capSeconds, int forSeconds) {
        world.await(operator.pin(CELL, new PinRequest(mode, capSeconds, forSeconds)));
    }

    private CellReport report() {
        return world.await(one.engine().inspector().cell(CELL));
    }
}
