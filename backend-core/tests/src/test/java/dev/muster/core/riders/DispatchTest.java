package dev.muster.core.riders;

import static dev.muster.core.testing.Shapes.box;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Identity;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.simulation.SimulatedReceiver;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Shapes;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Busy riders, tags and zones on two nodes, on virtual time. */
class DispatchTest {
    /** In degrees. Each zone's western edge is the prime meridian. */
    private static final double METER = 1 / 111_195.0;

    private final World world =
            new World(Map.of("limits.zones", "3", "limits.zone-points", "10", "limits.total-zone-points", "17"));
    private final SimulatedReceiver receiver = new SimulatedReceiver(world, () -> this.two);
    private final World.Host one = start("one");
    private final World.Host two = start("two");

    @Test
    void busyRiderEarnsIsNotOfferedAndStaysBusyThroughFixesAndALapseUntilFreed() {
        ping(one, "r", 100);
        status("busy");
        assertThat(nearest("")).isEmpty();

        world.pass(ofSeconds(60));
        track();
        world.pass(ofMinutes(18));
        track();
        assertThat(read().get("status").asText()).isEqualTo("busy");
        assertThat(nearest("")).isEmpty();

        status("online");
        world.pass(ofSeconds(1));
        assertThat(nearest("")).containsExactly("r");
        assertThat(world.call(one, "GET /v1/riders/{id}/active-time", "", "r")
                        .get("seconds")
                        .asInt())
                .isEqualTo(960);
        assertThat(receiver.consumer.events("rider").stream()
                        .sorted(Comparator.comparing(
                                event -> Instant.parse(event.get("at").asText())))
                        .map(event -> event.get("status").asText()))
                .containsExactly("online", "busy", "offline", "busy", "online");
    }

    @Test
    void vanBehindManyBikesIsFoundAndItsTagsOutliveTheLiveStore() {
        tags("van", "['Van','cold']");
        IntStream.range(0, 110).forEach(i -> ping(one, "bike-" + i, i));
        ping(one, "van", 1_200);
        assertThat(nearest("&tags=van,COLD")).containsExactly("van");
        assertThat(nearest("&tags=van,large")).isEmpty();

        world.emptyLiveStore();
        world.pass(ofSeconds(5));
        assertThat(nearest("&tags=cold")).containsExactly("van");

        tags("van", "[]");
        assertThat(nearest("&tags=cold")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ['cargo bike'] | one word
            ['a,b'] | one word
            [''] | one word
            [null] | missing
            'van' | a list
            ['a','b','c','d','e','f','g','h','i','j','k','l','m','n','o','p','q'] | at most 16
            """)
    void badTagsAreRefused(String tags, String reason) {
        assertThatThrownBy(() -> tags("r", tags)).isInstanceOf(Refusal.class).hasMessageContaining(reason);
    }

    @Test
    void newZoneHoldsAStandingRiderAtOnceAndADeletedOneGivesNoExit() {
        ping(one, "r", 500);
        ping(one, "outside", -5);
        put("z");
        assertThat(nearest("&zone=z")).containsExactly("r");
        assertThat(world.call(two, "GET /v1/zones/{zone}/riders", "", "z").findValuesAsText("rider"))
                .containsExactly("r");

        ping(two, "r", 500);
        world.call(one, "DELETE /v1/zones/{zone}", "", "z");
        ping(two, "r", -500);

        assertThat(crossings()).containsExactly("enter z");
        assertThat(read().has("zones")).isFalse();
        assertThatThrownBy(() -> nearest("&zone=z")).hasMessageContaining("no such zone");
    }

    @Test
    void jitterAtTheEdgeGivesNothingAndEachCrossingIsOneEvent() {
        put("z");
        IntStream.of(-100, -9, 9, -12, 15, 100, 9, -9, 12, -15, -100, 9, 100)
                .forEach(meters -> ping(meters % 2 == 0 ? one : two, "r", meters));

        assertThat(crossings()).containsExactly("enter z", "exit z", "enter z");
    }

    @Test
    void nodeThatMissedAZoneNeitherDropsItNorRepeatsItsEntry() {
        world.tamper = (channel, message) -> channel.endsWith("zones") ? null : message;
        put("z");

        Stream.of(one, two, one).forEach(host -> ping(host, "r", 100));

        assertThat(crossings()).containsExactly("enter z");
    }

    @Test
    void crossingsWaitForTheReceiverThroughTheDeathOfTheNodeThatFoundThem() {
        put("z");
        receiver.down = true;
        IntStream.range(0, 32).forEach(i -> IntStream.of(100, -100, 100).forEach(meters -> ping(one, "r" + i, meters)));
        world.pass(ofSeconds(2));

        one.process().kill();
        receiver.down = false;
        world.pass(ofSeconds(20));

        assertThat(receiver.consumer.events("zone").stream()
                        .collect(Collectors.groupingBy(
                                event -> event.get("rider").asText(),
                                Collectors.mapping(event -> event.get("change").asText(), Collectors.joining(" "))))
                        .values())
                .hasSize(32)
                .containsOnly("enter exit enter");
    }

    @Test
    void eachLimitIsNamedAndAZoneMayStillBeReplaced() {
        String triangle = "[[0,0],[1,0],[1,1],[0,0]]";
        Stream.of("a", "b", "c", "c").forEach(this::put);

        assertThatThrownBy(() -> put("d")).hasMessageContaining("limits.zones");
        assertThatThrownBy(() -> put("c", Shapes.parts(triangle, triangle)))
                .hasMessageContaining("limits.total-zone-points");
        assertThatThrownBy(() -> put("c", Shapes.parts(triangle, triangle, triangle)))
                .hasMessageContaining("limits.zone-points");
        assertThat(world.call(start("three"), "GET /v1/zones/{zone}", "", "c"))
                .isEqualTo(Client.tree(box(0, -1, 1, 1)));
    }

    private World.Host start(String name) {
        world.eventReceivers = process -> List.of(receiver.from(process));
        World.Host host = world.start(name);
        world.pass(ofSeconds(4));
        return host;
    }

    private void put(String zone) {
        put(zone, box(0, -1, 1, 1));
    }

    private void put(String zone, String geoJson) {
        world.call(one, "PUT /v1/zones/{zone}", geoJson, zone);
        world.settle();
    }

    private void ping(World.Host host, String rider, double metersInside) {
        world.call(
                host,
                "PATCH /v1/riders/{id}",
                "{'status':'online','latitude':0,'longitude':" + metersInside * METER + "}",
                rider);
    }

    private void status(String status) {
        world.call(two, "PATCH /v1/riders/{id}", "{'status':'" + status + "'}", "r");
    }

    private void track() {
        world.await(world.callAsync(
                one, new Identity.Tracker(new UserId("r"), Instant.EPOCH), "GET /v1/track/osmand?lat=0&lon=0.001", ""));
    }

    private void tags(String rider, String tags) {
        world.call(two, "PUT /v1/riders/{id}/tags", "{'tags':" + tags + "}", rider);
    }

    private JsonNode read() {
        return world.call(two, "GET /v1/riders/{id}", "", "r");
    }

    private List<String> nearest(String filter) {
        return world.call(two, "GET /v1/dispatch/nearest?latitude=0&longitude=0" + filter, "")
                .findValuesAsText("rider");
    }

    private List<String> crossings() {
        world.pass(ofSeconds(2));
        return receiver.consumer.events("zone").stream()
                .map(event ->
                        event.get("change").asText() + " " + event.get("zone").asText())
                .toList();
    }
}
