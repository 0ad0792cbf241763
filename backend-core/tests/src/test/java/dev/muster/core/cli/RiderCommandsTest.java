package dev.muster.core.cli;

import dev.muster.core.testing.WebhookReceiver;
import dev.muster.core.testing.Shapes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.auth.Role;
import dev.muster.core.model.Position;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.replay.ReplayTarget;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RiderCommandsTest {
    private static final String GPX = """
            <gpx version="1.1" creator="test" xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>
            <trkpt lat="38.70" lon="-9.10"><time>2010-01-01T10:00:00Z</time></trkpt>
            <trkpt lat="38.71" lon="-9.11"><time>2010-01-01T10:00:20Z</time></trkpt>
            <trkpt lat="38.72" lon="-9.12"><time>2010-01-01T10:01:00Z</time></trkpt>
            </trkseg></trk></gpx>
            """;

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private final TestDeployment.Host node = deployment.start("one");

    @Test
    void traceIsReplayedAsARiderAndAsASharingUser() throws IOException {
        node.service().befriend("walker", "friend");
        Client friend = node.connect("friend", "phone").share("exact").at(38.71, -9.11);

        assertThat(replay(GPX, "--rider", "r").out()).contains("Sent 3 of 3 fixes, and 3 were accepted.");
        assertThat(node.service().get("/v1/riders/r").body()).contains("\"online\":true", "[-9.12,38.72]");

        await().until(() -> node.metric("muster_locations_total") == 1);
        Cli walk = replay(GPX, "--user", "walker");

        assertThat(walk.code()).isZero();
        assertThat(walk.out()).contains("Sent 3 of 3 fixes");
        await().untilAsserted(
                        () -> assertThat(node.metric("muster_locations_total")).isEqualTo(1 + 3));
        await().untilAsserted(() -> assertThat(friend.frames("nearby"))
                .last()
                .extracting(frame -> frame.get("gone"))
                .isEqualTo(Client.tree("['walker']")));
    }

    /** Waits for each point: a node may merge the last one with the end of sharing, which the command sends at once. */
    @Test
    void friendSeesEachPointOfAReplayedUserAndThenThatTheyAreGone() {
        node.service().befriend("walker", "friend");
        Client friend = node.connect("friend", "phone").share("exact").at(38.71, -9.11);

        try (ReplayTarget walker = ReplayTarget.sharer(node.dialer(), TestDeployment.token("walker"))) {
            for (Position point :
                    List.of(new Position(38.70, -9.10), new Position(38.71, -9.11), new Position(38.72, -9.12))) {
                walker.report(point, Instant.now());
                await().untilAsserted(() -> assertThat(friend.nearby().values())
                        .extracting(near -> new Position(
                                near.get("latitude").asDouble(),
                                near.get("longitude").asDouble()))
                        .containsExactly(point));
            }
        }

        await().untilAsserted(() -> assertThat(friend.nearby()).isEmpty());
    }

    @Test
    void traceAcrossAZoneGivesItsCrossingsAtAWebhookAndItsMovesOnAFollowersSocket() throws IOException {
        try (TestDeployment withEvents = new TestDeployment()) {
            WebhookReceiver receiver = new WebhookReceiver(withEvents.set("events.types", "zone"));
            TestDeployment.Host host = withEvents.start("events");
            host.service().send("PUT", "/v1/zones/middle", Shapes.box(-9.115, 38.705, -9.105, 38.715));
            Client customer = host.dial()
                    .hello(withEvents.muster("token", "--user", "ada", "--follow", "r,s").out().strip(), "phone")
                    .send("{'type':'follow','riders':['r']}");
            await().until(() -> customer.frames("rider").size() == 1);

            assertThat(replay(withEvents, host, GPX, "--rider", "r").code()).isZero();

            await().untilAsserted(() -> assertThat(receiver.consumer.events("zone")).map(event -> event.get("change").asText()).containsExactly("enter", "exit"));
            await().untilAsserted(() -> assertThat(customer.frames("rider")).map(frame -> frame.path("latitude").asText()).containsExactly("", "38.7", "38.71", "38.72"));
        }
    }

    @Test
    void badPointIsNamedAndTheRestAreSent() throws IOException {
        Cli result = replay(GPX.replace("38.71", "98.71"), "--rider", "r");

        assertThat(result.err()).contains("Skipped 1 of the 3 points", "Point 2: latitude");
        assertThat(result.out()).contains("Sent 2 of 2 fixes, and 2 were accepted.");
    }

    @Test
    void traceThatCannotBeReplayedIsRefusedWithItsCauseAndNothingIsSent() throws IOException {
        Path other = Files.writeString(deployment.folder().resolve("other.txt"), "2010-01-01T10:00:20Z");
        String includesAnotherFile = "<!DOCTYPE gpx [<!ENTITY x SYSTEM \"" + other.toUri() + "\">]>"
                + GPX.replace("2010-01-01T10:00:20Z", "&x;");

        assertThat(replay(GPX.replaceAll("<time>2010-01-01T10:00:.0Z</time>", ""), "--rider", "r")
                        .err())
                .contains("2 of the 3 points", "--every");
        assertThat(replay("lat,lon", "--rider", "r").err()).contains("as GPX");
        assertThat(Stream.of(
                        replay(GPX.replace("38.7", "98.7"), "--rider", "r"),
                        replay(includesAnotherFile, "--rider", "r")))
                .allMatch(result -> result.code() == 2);
        assertThat(node.metric("muster_pings_total")).isZero();
    }

    @Test
    void reportHasEveryRiderAcrossPagesAndKeepsAnIdAsText() {
        Instant start = Instant.now().minusSeconds(30).truncatedTo(ChronoUnit.MINUTES);
        LocalDate day = LocalDate.ofInstant(start, ZoneOffset.UTC);
        Stream.concat(Stream.of("=1,2"), IntStream.range(0, 205).mapToObj(i -> "r" + i))
                .parallel()
                .forEach(rider -> Stream.of(start, start.plusSeconds(7))
                        .forEach(at -> node.service()
                                .send(
                                        "PATCH",
                                        "/v1/riders/" + ApiClient.encode(rider),
                                        "{'status':'online','latitude':1,'longitude':1,'timestamp':%s}",
                                        at)));
        Function<String, Cli> report = flags -> Cli.run(
                Map.of("MUSTER_TOKEN", node.as(Role.SUPPORT).token()),
                List.of(("riders report --url " + node.api() + " " + flags).split(" ", -1)));

        assertThat(report.apply("--from " + day).out().lines())
                .hasSize(207)
                .startsWith("rider,date,seconds", "\"'=1,2\"," + day + ",7", "r0," + day + ",7");
        assertThat(report.apply("--json --from " + day).json().at("/days/0"))
                .isEqualTo(Client.tree("{'rider':'=1,2','date':%s,'seconds':7}", day));
        assertThat(report.apply("--rider r7 --from " + day + " --to " + day).out().lines()).containsExactly("rider,date,seconds", "r7," + day + ",7");
assertThat(report.apply("--rider R7").err()).contains("No rider with this id");
assertThat(report.apply("--from 01/02/2030").err()).contains("--from", "year first");
    }

    private Cli replay(String gpx, String as, String id) throws IOException {
        return replay(deployment, node, gpx, as, id);
    }

    private static Cli replay(TestDeployment deployment, TestDeployment.Host node, String gpx, String as, String id) throws IOException {
        return deployment.muster(
                "replay",
                Files.writeString(deployment.folder().resolve("trace.gpx"), gpx).toString(),
                as,
                id,
                "--speed",
                "60",
                "--url",
                node.api().toString());
    }
}
