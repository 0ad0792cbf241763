package dev.muster.core.nearby;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.geo.Distance;
import dev.muster.core.geo.Grid;
import dev.muster.core.model.Author;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.PinRequest;
import dev.muster.core.sim.Population;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded runs without faults, in which each guarantee must hold at every step. The simulation adds the faults. */
class NearbyPropertiesTest {
    /** Where four cells meet. */
    private static final Position CORNER = new Position(51.50390625, -0.087890625);

    private static final List<String> NAMES =
            IntStream.range(0, 8).mapToObj(i -> "w" + i).toList();

    private World world;
    private List<World.Host> nodes;
    private RandomGenerator random;

    static LongStream seeds() {
        return LongStream.rangeClosed(1, 3);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void pushesEqualThePullAndBruteForceAtEveryStepOfAnyPolicyChange(long seed) {
        start(seed);
        Map<String, Client> clients = new TreeMap<>();
        Map<String, Position> at = new TreeMap<>();
        NAMES.forEach(name -> world.befriend(
                name, NAMES.stream().filter(other -> !other.equals(name)).toArray(String[]::new)));
        NAMES.forEach(name -> clients.put(
                name, world.connect(nodes.get(random.nextInt(3)), name, "phone").share("exact")));

        for (int step = 0; step < 400; step++) {
            maybePin();
            String mover = NAMES.get(step % NAMES.size());
            Map<String, Integer> frames = new HashMap<>();
            clients.forEach((name, client) -> {
                frames.put(name, client.frames("nearby").size());
            });
            at.put(
                    mover,
                    Population.shifted(CORNER, random.nextDouble(-4_000, 4_000), random.nextDouble(-4_000, 4_000)));
            clients.get(mover).at(at.get(mover));
            world.settle();

            for (String name : at.keySet()) {
                Map<String, Double> truth = new TreeMap<>();
                at.forEach((other, position) -> truth.put(other, position.latitude()));
                truth.keySet()
                        .removeIf(other -> other.equals(name) || Distance.meters(at.get(name), at.get(other)) > 5_000);
                Map<String, JsonNode> shown = clients.get(name).nearby();
                assertThat(shown.keySet()).isEqualTo(truth.keySet());
                shown.forEach((other, near) ->
                        assertThat(near.get("latitude").asDouble()).isEqualTo(truth.get(other)));
                if (!name.equals(mover)) {
                    clients.get(name).frames("nearby").stream()
                            .skip(frames.get(name))
                            .forEach(frame -> assertThat(frame.get("gone"))
                                    .as("nobody blinks out")
                                    .noneMatch(user -> truth.containsKey(user.asText())));
                }
            }
            assertThat(world.call(nodes.get(0), "GET /v1/users/{id}/nearby", "", mover)
                            .get("friends"))
                    .containsExactlyInAnyOrderElementsOf(
                            clients.get(mover).nearby().values());
        }
        assertThat(world.await(nodes.get(0).engine().inspector().policies()).version())
                .isGreaterThan(10);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void twoPositionsInOneCoarseCellGiveACoarseViewerTheSameFrames(long seed) {
        assertThat(framesOfACoarseViewer(seed, 1)).hasSizeGreaterThan(20).isEqualTo(framesOfACoarseViewer(seed, 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void jitterAcrossACellsEdgeChangesNoSubscription(long seed) {
        start(seed);
        world.befriend("viewer", "friend");
        IntStream.range(0, 30).forEach(any -> maybePin());
        world.pass(ofSeconds(10));
        Client viewer =
                world.connect(nodes.get(1), "viewer", "phone").share("exact").at(CORNER);
        world.settle();
        Set<String> channels = Set.copyOf(world.channels(nodes.get(1)));
        Set<String> cells = new HashSet<>();

        for (int step = 0; step < 100; step++) {
            Position jittered = Population.shifted(CORNER, random.nextDouble(-100, 100), random.nextDouble(-100, 100));
            cells.add(new Grid(5).cell(jittered));
            viewer.at(jittered);
            world.settle();
            assertThat(world.channels(nodes.get(1))).isEqualTo(channels);
        }
        assertThat(cells).hasSize(4);
    }

    @Test
    @Tag("heavy")
    void nearestHundredOfFiveThousandFriendsStayRightAsTheyComeAndGo() {
        start(1);
        List<String> friends = IntStream.range(0, 5_000).mapToObj(i -> "f" + i).toList();
        world.befriend("viewer", friends.toArray(String[]::new));
        Map<String, Client> clients = new HashMap<>();
        Map<String, Position> at = new HashMap<>();
        Consumer<String> move = friend -> {
            at.put(friend, Population.shifted(CORNER, random.nextGaussian(0, 2_000), random.nextGaussian(0, 2_000)));
            clients.computeIfAbsent(
                            friend,
                            any -> world.dial(nodes.get(0))
                                    .hello(world.token(friend, ofDays(1)), "phone")
                                    .share("exact"))
                    .at(at.get(friend));
        };
        friends.forEach(move);
        world.pass(ofSeconds(1));
        Client viewer =
                world.connect(nodes.get(1), "viewer", "phone").share("exact").at(CORNER);
        world.pass(ofSeconds(1));

        for (int round = 0; round < 20; round++) {
            viewer.nearby().keySet().stream().limit(round).forEach(friend -> {
                clients.remove(friend).socket().close();
                at.remove(friend);
            });
            world.settle();
            random.ints(round * 10L, 0, friends.size()).mapToObj(friends::get).forEach(move);
            world.settle();
            assertThat(viewer.nearby().keySet())
                    .containsExactlyInAnyOrderElementsOf(at.keySet().stream()
                            .sorted(Comparator.<String>comparingLong(
                                            friend -> Math.round(Distance.meters(CORNER, at.get(friend))))
                                    .thenComparing(friend -> friend))
                            .limit(100)
                            .toList());
        }
        String crowdedOut = at.keySet().stream()
                .filter(friend ->
                        !viewer.nearby().containsKey(friend) && Distance.meters(CORNER, at.get(friend)) < 5_000)
                .findFirst()
                .orElseThrow();
        assertThat(world.await(nodes.get(0).engine().inspector().seenBy(new UserId(crowdedOut), new UserId("viewer")))
                        .nearbyReason())
                .contains("100 friends who are nearer");
    }

    /**
     * The friends visit the same coarse cells in each run. The seed {@code within} chooses their positions inside those
     * cells.
     */
    private List<JsonNode> framesOfACoarseViewer(long seed, long within) {
        start(seed);
        RandomGenerator inside = new SplittableRandom(within);
        world.befriend("viewer", NAMES.toArray(String[]::new));
        List<Client> friends = NAMES.stream()
                .map(name -> world.connect(nodes.get(0), name, "phone").share("coarse"))
                .toList();
        Client viewer =
                world.connect(nodes.get(1), "viewer", "phone").share("exact").at(CORNER);
        List<JsonNode> seen = new ArrayList<>();
        for (int step = 0; step < 120; step++) {
            maybePin();
            Position centre = Grid.COARSE.centre(
                    Population.shifted(CORNER, random.nextInt(3) * 2_400 + 100, random.nextInt(2) * 1_500));
            friends.get(step % friends.size())
                    .at(Population.shifted(centre, inside.nextDouble(-300, 300), inside.nextDouble(-370, 370)));
            world.settle();
            viewer.at(Population.shifted(CORNER, step / 10 * 5, 0));
            world.settle();
            seen.add(world.call(nodes.get(2), "GET /v1/users/{id}/nearby", "", "viewer"));
        }
        seen.addAll(viewer.frames("nearby"));
        return seen;
    }

    private void start(long seed) {
        random = new SplittableRandom(seed);
        world = new World(Map.of());
        nodes = Stream.of("one", "two", "three").map(world::start).toList();
    }

    private void maybePin() {
        if (random.nextInt(10) == 0) {
            String cell = Heatmap.geohash(
                    Population.shifted(CORNER, random.nextDouble(-100, 100), random.nextDouble(-100, 100)));
            world.await(nodes.get(0)
                    .engine()
                    .operator(new Author("test", ""))
                    .pin(cell, new PinRequest(List.of(CellMode.values()).get(random.nextInt(3)), 0, 600)));
        }
    }
}
