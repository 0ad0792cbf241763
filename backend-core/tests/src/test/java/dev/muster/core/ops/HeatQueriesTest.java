package dev.muster.core.ops;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.geo.Box;
import dev.muster.core.geo.Grid;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.direct.DirectHeat;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeatQueriesTest {
    private static final Box MANCHESTER = Box.parse("-2.37,53.41,-2.13,53.54");
    private static final String STADIUM = "gcw25fx";
    private static final String NEXT_DOOR = "gcw25fw";
    private static final String STATION = "gcw2j0q";
    private static final String PARIS = "u09tvw0";

    private final World world = new World(Map.of("nearby.interval", "5m", "presence.lease", "10m"));
    private final List<World.Host> nodes = List.of(world.start("one"), world.start("two"));
    private final HeatQueries heat = nodes.get(0).engine().inspector().heat();
    private int users;

    @Test
    void floorHoldsForTheFleetsSumAndNotForEachNodesShare() {
        gather(5, STADIUM);
        gather(4, NEXT_DOOR);
        gather(7, PARIS);

        assertThat(cells(MANCHESTER, 7).cells()).isEqualTo(Map.of(STADIUM, 5L));
        assertThat(cells(MANCHESTER, 6).cells())
                .as("nine would give the four away")
                .isEqualTo(Map.of("gcw25f", 5L));

        gather(1, "gcw25f0");
        assertThat(cells(MANCHESTER, 6).cells()).isEqualTo(Map.of("gcw25f", 10L));
    }

    @Test
    void noAreaIsSmallEnoughToFindAHandfulOfUsers() {
        gather(5, STADIUM);
        gather(4, NEXT_DOOR);
        assertThat(cells(centreOf(NEXT_DOOR), 7)).isEqualTo(new HeatQueries.Cells(Map.of(), 0, 0, 1, 0));

        gather(2, "gcw2500");
        assertThat(cells(centreOf(NEXT_DOOR), 7))
                .as("the same answer as for an empty cell of that parent")
                .isEqualTo(cells(centreOf("gcw25zz"), 7))
                .extracting(HeatQueries.Cells::sparse)
                .isEqualTo(6L);
    }

    @Test
    void crowdThatMovesToAnotherParentIsNotCountedTwice() {
        List<Client> crowd = gather(6, STADIUM);
        crowd.forEach(phone -> phone.at(positionIn(STATION)));
        gather(5, NEXT_DOOR);

        assertThat(cells(MANCHESTER, 7).cells()).isEqualTo(Map.of(STATION, 6L, NEXT_DOOR, 5L));
    }

    @Test
    void viewReadsOnlyTheParentsInItThatHaveUsers() {
        gather(5, STADIUM);
        gather(5, PARIS);

        assertThat(cells(MANCHESTER, 7).parents()).isEqualTo(1);
        assertThatThrownBy(() -> cells(Box.parse("-3,53,-2,54"), 7))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("too large");
    }

    @Test
    void parentWhoseShardIsAwayIsSaidToBeUnread() {
        String elsewhere = Grid.children("gcw2").stream()
                .filter(parent -> world.numberOfShardOf(parent) != world.numberOfShardOf("fleet"))
                .findFirst()
                .orElseThrow();
        gather(5, elsewhere + "ss");
        world.setAway(world.numberOfShardOf(elsewhere), true);

        assertThat(cells(centreOf(elsewhere), 7)).isEqualTo(new HeatQueries.Cells(Map.of(), 0, 0, 1, 1));
    }

    @Test
    void nodeWhoseCountsAreMissingMakesTheAnswerAndTheFramePartial() {
        gather(10, STADIUM);
        world.await(world.storeOf("gcw25").heat().put("gcw25", nodes.get(1).id(), Map.of(), Duration.ZERO));
        DirectHeat direct = (DirectHeat) heat;
        CompletableFuture<Void> recorded = direct.record(world.time.now());

        assertThat(cells(MANCHESTER, 7)).isEqualTo(new HeatQueries.Cells(Map.of(STADIUM, 5L), 0, 0, 1, 1));
        world.await(recorded);
        assertThat(history(ofMinutes(1))).singleElement().matches(HeatFrame::partial);
    }

    @Test
    void historyShowsACrowdGatheringAtEveryZoom() {
        for (int arriving : List.of(3, 3, 4)) {
            gather(arriving, STADIUM);
            world.pass(ofSeconds(56));
        }
        world.pass(ofSeconds(5));

        List<HeatFrame> frames = history(ofMinutes(10));
        assertThat(frames).as("three users are never recorded").hasSize(2);
        assertThat(frames).map(frame -> frame.cells().get(STADIUM)).containsExactly(6L, 10L);
        assertThat(frames.get(1).cells())
                .containsOnlyKeys("g", "gc", "gcw", "gcw2", "gcw25", "gcw25f", STADIUM)
                .allSatisfy((cell, count) -> assertThat(count).isEqualTo(10));
    }

    @Test
    void longRangeIsSampledEvenlyFromEndToEnd() {
        Instant now = world.time.now();
        IntStream.range(0, 600)
                .mapToObj(minutes -> new HeatFrame(now.minus(ofMinutes(minutes)), Map.of(STADIUM, 5L), false))
                .forEach(frame -> world.await(frame.saveTo(world.durable.archive())));

        List<HeatFrame> frames = history(ofHours(10));
        assertThat(frames).hasSizeBetween(HeatQueries.MAX_FRAMES - 2, HeatQueries.MAX_FRAMES);
        assertThat(frames.get(0).at()).isBefore(now.minus(ofMinutes(594)));
        assertThat(frames.get(frames.size() - 1).at()).isAfter(now.minus(ofMinutes(1)));
    }

    @Test
    void noCellAndNoDifferenceBetweenZoomsIsAHandfulOfUsersAndAFrameIsBounded() {
        Random random = new Random(1);
        Map<String, Long> counts = new HashMap<>();
        IntStream.range(0, 20_000)
                .mapToObj(i -> new Position(53 + random.nextGaussian() * i / 2e4, random.nextGaussian() * i / 2e4))
                .forEach(position -> counts.put(new Grid(7).geohash(position), 1L + random.nextInt(9)));

        HeatLevels levels = new HeatLevels(counts, Map.of());

        assertThat(levels.at(7).values()).isNotEmpty().allMatch(count -> count >= Heatmap.MIN_USERS);
        for (int length = 1; length < 7; length++) {
            Map<String, Long> exact = HeatLevels.sum(counts, length);
            Map<String, Long> inChildren = HeatLevels.sum(levels.at(length + 1), length);
            assertThat(levels.at(length)).isNotEmpty().allSatisfy((cell, count) -> {
                long beyondChildren = count - inChildren.getOrDefault(cell, 0L);
                assertThat(beyondChildren == 0 || beyondChildren >= Heatmap.MIN_USERS)
                        .as(cell)
                        .isTrue();
                assertThat(exact.get(cell) - count).as(cell).isBetween(0L, 4L);
            });
        }
        assertThat(HeatFrame.of(Instant.EPOCH, levels, false).cells()).hasSizeBetween(1_400, 1_732);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1,2,3", "1,2,3,4,5", "a,b,c,d", "3,2,1,4", "0,-91,1,0", "NaN,0,1,1"})
    void impossibleAreaSaysWhatOneLooksLike(String text) {
        assertThatThrownBy(() -> Box.parse(text)).isInstanceOf(Refusal.class).hasMessageContaining("west,south");
    }

    /** Connects more users to each node in turn, all in one cell, and waits for them to be counted. */
    private List<Client> gather(int people, String cell) {
        List<Client> crowd = IntStream.range(0, people)
                .mapToObj(i -> world.connect(nodes.get(users % 2), "user-" + users++, "phone")
                        .share("exact"))
                .toList();
        crowd.forEach(phone -> phone.at(positionIn(cell)));
        world.pass(ofSeconds(4));
        return crowd;
    }

    private HeatQueries.Cells cells(Box area, int precision) {
        return world.await(heat.cells(area, precision));
    }

    private List<HeatFrame> history(Duration length) {
        return world.await(heat.history(TimeRange.last(length, world.time.now())))
                .frames();
    }

    private static Position positionIn(String cell) {
        Box box = Grid.boxOf(cell);
        return new Position((box.south() + box.north()) / 2, (box.west() + box.east()) / 2);
    }

    private static Box centreOf(String cell) {
        Position centre = positionIn(cell);
        return new Box(centre.longitude(), centre.latitude(), centre.longitude(), centre.latitude());
    }
}
