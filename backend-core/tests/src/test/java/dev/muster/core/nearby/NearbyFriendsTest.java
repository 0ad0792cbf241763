package dev.muster.core.nearby;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.geo.Distance;
import dev.muster.core.geo.Grid;
import dev.muster.core.model.Position;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NearbyFriendsTest {
    private static final double LATITUDE = 59.9101;
    private static final double LONGITUDE = 10.7501;

    /** About a kilometre. */
    private static final double STEP = 0.009;

    private final World world = new World(Map.of());
    private final World.Host one = world.start("one");
    private final World.Host two = world.start("two");
    private Client viewer;
    private Client friend;

    @BeforeEach
    void placeTwoFriendsAKilometreApart() {
        world.befriend("viewer", "friend");
        friend = world.connect(one, "friend", "phone").share("exact").at(LATITUDE + STEP, LONGITUDE);
        viewer = world.connect(two, "viewer", "phone").share("exact").at(LATITUDE, LONGITUDE);
        world.settle();
    }

    @Test
    void arrivingPullsTheFriendsWhoAreThereAlready() {
        assertThat(viewer.nearby().get("friend"))
                .isEqualTo(Client.tree(
                        "{'user':'friend','latitude':%s,'longitude':%s,'meters':1001,'precision':'exact'}",
                        LATITUDE + STEP, LONGITUDE));
        assertThat(viewer.lastAnswer()).isEqualTo(Client.tree("{'type':'ok','nextMs':30000}"));
    }

    @Test
    void coarseIsTheDefaultAndGivesAwayNothingInsideTheCell() {
        friend.send("{'type':'sharing','enabled':true}");
        world.settle();
        Position centre = Grid.COARSE.centre(new Position(LATITUDE + STEP, LONGITUDE));
        assertThat(viewer.nearby().get("friend"))
                .isEqualTo(Client.tree(
                        "{'user':'friend','latitude':%s,'longitude':%s,'meters':%s,'precision':'coarse'}",
                        centre.latitude(),
                        centre.longitude(),
                        Math.round(Distance.meters(centre, new Position(LATITUDE, LONGITUDE)))));
        int frames = viewer.frames("nearby").size();
        friend.at(centre.latitude() + 0.001, centre.longitude() - 0.001);
        world.settle();
        assertThat(viewer.frames("nearby")).hasSize(frames);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "out of range",
                "far away",
                "stops sharing",
                "overrides",
                "offline",
                "invisible",
                "unfriended",
                "viewer stops",
                "viewer leaves"
            })
    void everyWayOfLeavingSendsGoneAtOnce(String way) {
        switch (way) {
            case "out of range" -> friend.at(LATITUDE + 5.1 * STEP, LONGITUDE);
            case "far away" -> friend.at(-33, 151);
            case "stops sharing" -> friend.send("{'type':'sharing','enabled':false}");
            case "overrides" -> friend.send("{'type':'sharing','enabled':true,'overrides':{'viewer':'none'}}");
            case "offline" -> friend.socket().close();
            case "invisible" -> world.call(one, "PATCH /v1/users/{id}/profile", "{'invisible':true}", "friend");
            case "unfriended" -> world.call(one, "DELETE /v1/users/{id}/friends/{other}", "", "friend", "viewer");
            case "viewer stops" -> viewer.send("{'type':'sharing','enabled':false}");
            default -> viewer.at(0, 0);
        }
        world.settle();
        assertThat(viewer.frames("nearby"))
                .last()
                .isEqualTo(Client.tree("{'type':'nearby','friends':[],'gone':['friend']}"));
        assertThat(listOf("viewer")).isEmpty();
    }

    @Test
    void positionExpiresAfterTwoIntervals() {
        world.pass(ofSeconds(59));
        viewer.at(LATITUDE, LONGITUDE);
        assertThat(viewer.nearby()).containsOnlyKeys("friend");
        world.pass(ofSeconds(1));
        assertThat(viewer.nearby()).isEmpty();
    }

    @Test
    void sharingTurnsItselfOff() {
        friend.send("{'type':'sharing','enabled':true,'forSeconds':10}");
        world.pass(ofSeconds(11));
        assertThat(viewer.nearby()).isEmpty();
        friend.at(LATITUDE, LONGITUDE);
        world.settle();
        assertThat(friend.lastAnswer().get("code").asText()).isEqualTo("not_sharing");
    }

    @Test
    void olderFixIsIgnoredAndOneFromTheFutureBlocksNothing() {
        String frame = "{'type':'location','latitude':%s,'longitude':%s,'timestamp':%s}";
        friend.send(frame, LATITUDE, LONGITUDE, "2030-01-01T13:59:00+02:00");
        world.settle();
        assertThat(viewer.nearby().get("friend").get("meters").asInt()).isEqualTo(1001);
        friend.send(frame, LATITUDE, LONGITUDE, "2040-01-01T00:00:00Z");
        world.settle();
        friend.at(LATITUDE + 2 * STEP, LONGITUDE);
        world.settle();
        assertThat(viewer.nearby().get("friend").get("meters").asInt()).isEqualTo(2002);
    }

    @Test
    void viewersOnOneNodeShareEachSubscriptionAndASmallMoveChangesNone() {
        Set<String> before = Set.copyOf(world.channels(two));
        Client second = world.connect(two, "second", "phone").share("exact").at(LATITUDE, LONGITUDE);
        viewer.at(LATITUDE + 0.19 * STEP, LONGITUDE).socket().close();
        world.settle();
        assertThat(world.channels(two)).isEqualTo(before).anyMatch(channel -> channel.startsWith("cell:u4x"));
        second.socket().close();
        world.settle();
        assertThat(world.channels(two)).noneMatch(channel -> channel.startsWith("cell:"));
    }

    @Test
    void secondDeviceIsGivenTheWholeList() {
        assertThat(world.connect(one, "viewer", "laptop").nearby()).isEqualTo(viewer.nearby());
        assertThat(world.connect(two, "viewer", "tablet").nearby()).containsOnlyKeys("friend");
    }

    @Test
    void listHoldsTheNearestHundredAndRefillsWhenOneLeaves() {
        List<Client> closer = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            world.call(one, "PUT /v1/users/{id}/friends/{other}", "", "viewer", "close-" + i);
            closer.add(
                    world.connect(one, "close-" + i, "phone").share("exact").at(LATITUDE + i * STEP / 200, LONGITUDE));
        }
        world.settle();
        assertThat(viewer.nearby()).hasSize(100).doesNotContainKey("friend");
        closer.get(0).socket().close();
        world.settle();
        assertThat(viewer.nearby()).hasSize(100).containsKey("friend");
    }

    @ParameterizedTest
    @CsvSource({"51.5,-0.05", "69.6,18.9", "-16.8,179.99", "0,0", "79.98,20", "89.99,0"})
    void pushesAddUpToBruteForceWhileEveryoneWanders(double latitude, double longitude) {
        RandomGenerator random = new SplittableRandom(1);
        List<String> names = IntStream.range(0, 12).mapToObj(i -> "w" + i).toList();
        Map<String, Client> clients = new TreeMap<>();
        Map<String, Position> at = new TreeMap<>();
        names.forEach(name -> world.befriend(
                name, names.stream().filter(other -> !other.equals(name)).toArray(String[]::new)));
        names.forEach(name -> clients.put(
                name,
                world.connect(random.nextBoolean() ? one : two, name, "phone").share("exact")));
        for (int round = 0; round < 25; round++) {
            for (String name : names) {
                double north = Math.min(90, latitude + random.nextDouble(-6, 6) * STEP);
                double east = Math.IEEEremainder(
                        longitude + random.nextDouble(-6, 6) * STEP / Math.cos(Math.toRadians(latitude)), 360);
                at.put(name, new Position(north, east));
                clients.get(name).at(north, east);
            }
            world.settle();
            for (String name : names) {
                List<String> inRange = names.stream()
                        .filter(other -> !other.equals(name) && Distance.meters(at.get(name), at.get(other)) <= 5000)
                        .toList();
                assertThat(clients.get(name).nearby().keySet()).containsExactlyInAnyOrderElementsOf(inRange);
                assertThat(listOf(name))
                        .containsExactlyInAnyOrderElementsOf(
                                clients.get(name).nearby().values());
            }
        }
    }

    private JsonNode listOf(String user) {
        return world.call(one, "GET /v1/users/{id}/nearby", "", user).get("friends");
    }
}
