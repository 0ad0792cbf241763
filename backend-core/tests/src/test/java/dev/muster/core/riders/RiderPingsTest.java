package dev.muster.core.riders;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Identity;
import dev.muster.core.geo.Hexes;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Settings;
import dev.muster.core.simulation.World;
import dev.muster.core.telemetry.Count;
import dev.muster.core.testing.Client;
import java.time.Instant;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The engine on virtual time, which starts at noon on 1 January 2030. */
class RiderPingsTest {
    private static final String HERE = "'latitude':38.7223,'longitude':-9.1393,'status':'online'";

    private final World world = new World(Map.of("riders.queue", "32", "riders.keep", "3h"));
    private final World.Host host = world.start("one");

    @Test
    void pingGivesTwoTimesAndAGeoJsonPointAndThenLapses() {
        assertThat(ping(HERE + ",'timestamp':'2030-01-01T12:43:30+01:00'"))
                .isEqualTo(Client.tree("""
                {'rider':'r','online':true,'status':'online','positionAt':'2030-01-01T11:43:30Z','lastPingAt':'2030-01-01T11:43:30Z','onlineUntil':'2030-01-01T12:00:30Z',
                 'location':{'type':'Point','coordinates':[-9.1393,38.7223],'h3':%s},'accepted':true}
                """, Hexes.name(Hexes.cell(new Position(38.7223, -9.1393), 9))));
        assertThat(nearest()).hasSize(1);

        world.pass(ofSeconds(30));

        assertThat(rider().get("online").asBoolean()).isFalse();
        assertThat(nearest()).isEmpty();
    }

    @Test
    void repeatedOrOlderPingChangesNothingAndOneFromTheFutureTakesTheServersTime() {
        ping(HERE + at("11:50"));
        JsonNode before = rider();

        assertThat(Stream.of("11:50", "11:49")
                        .map(time -> ping("'status':'offline'" + at(time))
                                .get("accepted")
                                .asBoolean()))
                .containsOnly(false);
        assertThat(rider()).isEqualTo(before);
        assertThat(ping(HERE + at("15:00")).get("lastPingAt").asText()).startsWith("2030-01-01T12:00:00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        'latitude':1,'longitude':1 | status
        'latitude':1,'longitude':1,'status':'away' | status
        'status':'online' | latitude
        'latitude':1,'status':'offline' | longitude
        'latitude':95,'longitude':1,'status':'online' | latitude
        'latitude':1,'longitude':'east','status':'online' | longitude
        'status':'offline','timestamp':'2030-01-01 11:00' | timestamp
        """)
    void badPingNamesItsFieldAndChangesNothing(String fields, String named) {
        assertThatThrownBy(() -> ping(fields)).isInstanceOf(Refusal.class).hasMessageStartingWith(named);
        assertThat(rider()).isEqualTo(Client.tree("{'rider':'r','online':false,'status':'offline'}"));
    }

    @Test
    void explicitOfflineHoldsAgainstAPhoneAppEvenAfterTheLiveStoreIsLost() {
        ping(HERE);
        assertThat(ping("'status':'offline'").has("location")).isTrue();
        world.emptyLiveStore();

        assertThat(track()).isFalse();
        assertThat(rider().get("online").asBoolean()).isFalse();
        ping(HERE);
        assertThat(track()).isTrue();
    }

    @Test
    void emptiedLiveStoreGetsItsRidersBackWithNoPing() {
        ping(HERE);
        world.emptyLiveStore();

        assertThatThrownBy(this::nearest).isInstanceOf(Unavailable.class);
        world.pass(ofSeconds(3));
        assertThat(nearest()).hasSize(1);
    }

    @Test
    void pingThatIsLostBeforeItsSaveIsNotAcknowledgedAndCanBeSentAgain() {
        ping(HERE + at("11:50"));
        world.afterNext("replicated", world::emptyLiveStore);

        assertThatThrownBy(() -> ping(HERE + at("11:55")))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("lost this ping");

        assertThat(ping(HERE + at("11:55")).get("accepted").asBoolean()).isTrue();
        assertThat(seconds()).isEqualTo(300);
    }

    @Test
    void withoutTheDurableStorePingsQueueUpToTheLimitAndNoneIsLost() {
        world.conditions.durableStoreDown = true;
        ping(HERE + at("11:00"));
        ping(HERE + at("11:10"));
        assertThatThrownBy(() -> ping(HERE + at("11:20")))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("riders.queue");
        assertThatThrownBy(this::seconds).isInstanceOf(Unavailable.class);
        assertThat(host.engine().telemetry().total(Count.PINGS_UNCOPIED)).isEqualTo(2);

        world.conditions.durableStoreDown = false;
        world.pass(ofSeconds(4));

        assertThat(host.engine().telemetry().total(Count.PINGS_SAVED)).isEqualTo(2);
        assertThat(seconds()).isEqualTo(600);
    }

    @Test
    void nodeFoldsPingsThatAreTooOldToKeepAndTheirTimeStays() {
        Instant morning = Instant.parse("2030-01-01T08:00:00Z");
        world.durable
                .riders()
                .save(IntStream.range(0, 4)
                        .mapToObj(i -> Ping.online(
                                new UserId("r"),
                                morning.plusSeconds(600L * i),
                                new Position(1, 1),
                                Settings.defaults().riders()))
                        .toList())
                .join();

        world.pass(ofSeconds(62));

        assertThat(world.durable
                        .riders()
                        .periods(new UserId("r"), Instant.EPOCH, world.time.now(), 9)
                        .join())
                .hasSize(1);
        assertThat(seconds()).isEqualTo(1_800);
    }

    private static String at(String time) {
        return ",'timestamp':'2030-01-01T" + time + ":00Z'";
    }

    private JsonNode ping(String fields) {
        return world.call(host, "PATCH /v1/riders/{id}", "{" + fields + "}", "r");
    }

    private boolean track() {
        return world.await(world.callAsync(
                        host,
                        new Identity.Tracker(new UserId("r"), Instant.EPOCH),
                        "GET /v1/track/osmand?lat=1&lon=1",
                        ""))
                .get("accepted")
                .asBoolean();
    }

    private JsonNode rider() {
        return world.call(host, "GET /v1/riders/{id}", "", "r");
    }

    private long seconds() {
        return world.call(host, "GET /v1/riders/{id}/active-time", "", "r")
                .get("seconds")
                .asLong();
    }

    private JsonNode nearest() {
        return world.call(host, "GET /v1/dispatch/nearest?latitude=38.72&longitude=-9.14", "")
                .get("riders");
    }
}
