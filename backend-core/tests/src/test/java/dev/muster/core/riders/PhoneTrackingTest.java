package dev.muster.core.riders;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Identity;
import dev.muster.core.model.UserId;
import dev.muster.core.simulation.World;
import dev.muster.core.testing.Client;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a phone app's reports do to a rider, on virtual time, which starts at noon on 1 January 2030. */
class PhoneTrackingTest {
    private static final long WEEKS_1024 = ofDays(7 * 1024).toSeconds();

    private final World world = new World(Map.of());
    private final World.Host host = world.start("one");
    private final long now = world.time.now().getEpochSecond();
    private String rider = "r";

    @Test
    void stillPhoneStaysOnlineAndEarnsWhileItsPositionAges() {
        for (long sent = now - 1_800; sent <= now; sent += 600) {
            ownTracks(
                    "{'_type':'location','t':'p','lat':1,'lon':2,'acc':8,'tst':%s,'created_at':%s}", now - 2_700, sent);
        }

        assertThat(seconds()).isEqualTo(1_800);
        assertThat(world.call(host, "GET /v1/dispatch/nearest?latitude=1&longitude=2", "")
                        .at("/riders/0")
                        .toString())
                .contains(
                        "\"lastPingAt\":\"2030-01-01T12:00:00Z",
                        "\"positionAt\":\"2030-01-01T11:15:00Z",
                        "\"accuracy\":8");
    }

    @Test
    void receiverWhoseWeeksHaveWrappedIsDatedRightly() {
        assertThat(fix(-60 - WEEKS_1024, "lat=1&lon=2")).isTrue();

        assertThat(read().get("lastPingAt").asText())
                .isEqualTo("2030-01-01T11:59:00Z")
                .isEqualTo(read().get("positionAt").asText());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "batt=80",
                "lat=0.0&lon=0.0&valid=false",
                "lat=5&lon=5&valid=false",
                "lat=0&lon=0",
                "lat=95&lon=1",
                "lat=1.08&lon=2&accuracy=3000"
            })
    void reportWithNoPositionWorthTakingIsAPingAtTheLastOne(String fields) {
        fix(-10, "lat=1&lon=2&accuracy=5");

        assertThat(fix(0, fields)).isTrue();

        assertThat(read().toString())
                .contains(
                        "\"lastPingAt\":\"2030-01-01T12:00:00Z",
                        "[2.0,1.0]",
                        "\"positionAt\":\"2030-01-01T11:59:50Z",
                        "\"accuracy\":5");
    }

    @ParameterizedTest
    @CsvSource({"10, 65, true", "10, 500, false", "120, 500, true", "300, 3000, false", "901, 50000, true"})
    void roughFixIsTakenOnceTheGoodOneIsStale(int secondsLater, int accuracy, boolean moves) {
        fix(-secondsLater, "lat=1&lon=2&accuracy=5");
        fix(0, "lat=1.08&lon=2&accuracy=" + accuracy);

        assertThat(latitude()).isEqualTo(moves ? 1.08 : 1);
    }

    @Test
    void riderWithNoPositionYetEarnsButIsNotOffered() {
        fix(-300, "batt=80");
        fix(0, "batt=79");

        assertThat(read().get("online").asBoolean()).isTrue();
        assertThat(read().has("location")).isFalse();
        assertThat(seconds()).isEqualTo(300);
    }

    @Test
    void heartbeatIsDatedByItsArrivalAndItsOldFixDoesNotMoveTheRiderBack() {
        fix(-600, "lat=1&lon=2");

        osmAnd(
                "",
                "{'location':{'timestamp':'2030-01-01T08:00:00Z','coords':{'latitude':3,'longitude':3},'heartbeat':true}}");

        assertThat(read().get("lastPingAt").asText()).startsWith("2030-01-01T12:00:00");
        assertThat(latitude()).isEqualTo(1);
    }

    @Test
    void resendChangesNothingEvenFromAPhoneWhoseClockIsFast() {
        fix(60, "lat=1&lon=2");
        world.pass(ofSeconds(5));
        fix(65, "lat=3&lon=2");
        JsonNode before = read().get("lastPingAt");
        world.pass(ofSeconds(5));

        assertThat(List.of(fix(65, "lat=3&lon=2"), fix(60, "lat=1&lon=2"))).containsOnly(false);
        assertThat(read().get("lastPingAt")).isEqualTo(before);
        assertThat(fix(10, "lat=4&lon=2")).as("after its clock is put right").isTrue();
        assertThat(latitude()).isEqualTo(4);
    }

    @Test
    void droppedReportsAreCountedByReasonAndTheLatestAreKeptForADay() {
        fix(-3 * 3_600, "lat=1&lon=2");
        osmAnd("&timestamp=yesterday", "");
        fix(-9, "lat=1&lon=2");
        fix(-9, "lat=1&lon=2");
        explicit("offline", -5);
        fix(0, "lat=1&lon=2");

        assertThat(read().get("dropped").findValuesAsText("reason"))
                .containsExactly("held-offline", "duplicate", "bad-time", "too-old");
        assertThat(read().at("/dropped/3/reportedAt").asText()).isEqualTo("2030-01-01T09:00:00Z");
        assertThat(host.engine().telemetry().prometheus().get())
                .contains(
                        "muster_phone_reports_dropped_total{reason=\"too-old\"} 1",
                        "muster_tracked_fixes_dropped_total 4");
    }

    @Test
    void lateFixWaitsInTheLaneWhileTheDurableStoreIsAway() {
        fix(-1_200, "lat=1&lon=2");
        fix(0, "lat=3&lon=2");
        world.conditions.durableStoreDown = true;

        assertThat(fix(-600, "lat=2&lon=2")).isTrue();

        world.conditions.durableStoreDown = false;
        assertThat(seconds()).isEqualTo(1_200);
    }

    /** An explicit ping is refused once a later one exists, so a fix may come any time after the explicit pings before it. */
    @Test
    void payAndPositionDoNotDependOnTheOrderOfArrivalOrOnRepeats() {
        Random random = new Random(1);
        for (int round = 0; round < 60; round++) {
            NavigableMap<Long, String> day = new TreeMap<>();
            random.longs(2 + random.nextInt(12), -7_000, 0)
                    .forEach(at -> day.put(
                            at,
                            random.nextInt(4) > 0
                                    ? "fix"
                                    : List.of("online", "busy", "offline").get(random.nextInt(3))));
            rider = "in-order-" + round;
            day.forEach(this::send);
            List<Object> inOrder = List.of(seconds(), latitude(), read().get("status"), shifts());
            assertThat(seconds()).isEqualTo(earnedByHand(day));

            rider = "shuffled-" + round;
            List<Long> due = new ArrayList<>();
            day.forEach((at, what) -> {
                if (what.equals("fix")) {
                    due.addAll(Collections.nCopies(1 + random.nextInt(3), at));
                } else {
                    sendSome(due, random.nextInt(due.size() + 1), random);
                    send(at, what);
                }
            });
            sendSome(due, due.size(), random);

            assertThat(List.of(seconds(), latitude(), read().get("status"), shifts()))
                    .as("%s", day)
                    .isEqualTo(inOrder);
        }
    }

    private static long earnedByHand(NavigableMap<Long, String> day) {
        long earned = 0;
        Long since = null;
        boolean held = false;
        for (Map.Entry<Long, String> each : day.entrySet()) {
            earned += since == null ? 0 : Math.min(900, each.getKey() - since);
            held = each.getValue().equals("fix") ? held : each.getValue().equals("offline");
            since = held ? null : each.getKey();
        }
        return earned;
    }

    private void sendSome(List<Long> due, int count, Random random) {
        for (int i = 0; i < count; i++) {
            send(due.remove(random.nextInt(due.size())), "fix");
        }
    }

    private void send(long at, String what) {
        if (what.equals("fix")) {
            fix(at, "lon=2&lat=" + at / 1_000.0);
        } else {
            explicit(what, at);
        }
    }

    private void explicit(String status, long at) {
        world.call(
                host,
                "PATCH /v1/riders/{id}",
                Client.json(
                        "{'status':%s,'latitude':9,'longitude':9,'timestamp':%s}",
                        status, Instant.ofEpochSecond(now + at)),
                rider);
    }

    private boolean fix(long secondsFromNoon, String fields) {
        return osmAnd("&timestamp=" + (now + secondsFromNoon) + "&" + fields, "");
    }

    private boolean osmAnd(String query, String body) {
        return track("POST /v1/track/osmand?id=1" + query, body).get("accepted").asBoolean();
    }

    private void ownTracks(String body, Object... values) {
        track("POST /v1/track/owntracks", Client.json(body, values));
    }

    private JsonNode track(String route, String body) {
        return world.await(world.callAsync(host, new Identity.Tracker(new UserId(rider), Instant.EPOCH), route, body));
    }

    private JsonNode read() {
        return world.call(host, "GET /v1/riders/{id}", "", rider);
    }

    private double latitude() {
        return read().at("/location/coordinates/1").asDouble();
    }

    private long seconds() {
        return world.call(host, "GET /v1/riders/{id}/active-time", "", rider)
                .get("seconds")
                .asLong();
    }

    private JsonNode shifts() {
        return world.call(host, "GET /v1/riders/{id}/shifts", "", rider);
    }
}
