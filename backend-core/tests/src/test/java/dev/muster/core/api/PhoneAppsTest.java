package dev.muster.core.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.auth.Role;
import dev.muster.core.model.UserId;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.TestDeployment;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sends a real node the requests that each supported tracking app sends. */
class PhoneAppsTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private final TestDeployment.Host node = deployment.start("one");
    private final String token = TestDeployment.SIGNER.forTracker(new UserId("rider-1"), ofDays(90));
    private final Instant at = Instant.now().minusSeconds(60).truncatedTo(ChronoUnit.SECONDS);

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        OwnTracks | POST | owntracks?u=other&d=phone | {"_type":"location","tid":"ot","lat":38.7223,"lon":-9.1393,"tst":SECONDS,"batt":80}
        OsmAnd | GET | osmand?token=TOKEN&lat=38.7223&lon=-9.1393&timestamp=SECONDS000&hdop=4.0 | ''
        Traccar, query | POST | osmand?token=TOKEN&id=other&timestamp=SECONDS&lat=38.7223&lon=-9.1393&speed=0.0 | ''
        Traccar, form | POST | osmand?token=TOKEN | id=other&lat=38.7223&lon=-9.1393&timestamp=SECONDS
        Traccar, JSON | POST | osmand?token=TOKEN | {"device_id":"other","location":{"timestamp":"ISO","coords":{"latitude":38.7223,"longitude":-9.1393}}}
        """)
    void fixMakesTheTokensRiderOnlineAndItsRepeatIsDropped(String app, String method, String path, String body) {
        for (int repeat = 0; repeat < 2; repeat++) {
            HttpResponse<String> answer = send(method, path, body, token);
            assertThat(answer.statusCode()).isEqualTo(200);
            assertThat(answer.body())
                    .isEqualTo(app.equals("OwnTracks") ? "[]" : "{\"accepted\":" + (repeat == 0) + "}");
        }

        assertThat(node.service().get("/v1/riders/rider-1").body())
                .contains("\"online\":true", "\"lastPingAt\":\"" + at, "[-9.1393,38.7223]");
        assertThat(node.service().get("/v1/riders/other").body()).doesNotContain("lastPingAt");
        assertThat(node.metric("muster_tracked_fixes_dropped_total")).isEqualTo(1);
        assertThat(send(method, path, body, token + "x").statusCode()).isEqualTo(401);
    }

    @Test
    void fixThatCanNeverBeAcceptedIsAcknowledgedAndCounted() {
        List<String> invalid = List.of(
                "lat=1&lon=1&timestamp=1500000000",
                "lat=1&lon=1&timestamp=-9e99",
                "nothing=known",
                "{\"location\":7}",
                "{");

        assertThat(invalid)
                .allMatch(
                        body -> send("POST", "osmand?token=TOKEN", body, token).statusCode() == 200);
        assertThat(List.of("", "{\"_type\":\"transition\",\"lat\":1,\"lon\":1}", "[]"))
                .allMatch(body -> send("POST", "owntracks", body, token).body().equals("[]"));
        assertThat(node.metric("muster_tracked_fixes_dropped_total")).isEqualTo(invalid.size());
        assertThat(node.metric("muster_pings_total")).isZero();
    }

    @Test
    void withdrawalRefusesEveryEarlierTokenOfThatUserAndNoLaterOne() {
        Client phone = node.connect("rider-1", "phone");
        Client other = node.connect("other", "phone");

        Cli withdraw = Cli.run(
                Map.of("MUSTER_TOKEN", node.as(Role.OPERATOR).token()),
                List.of("withdraw", "rider-1", "--url", node.api().toString()));

        assertThat(withdraw.code()).as(withdraw.err()).isZero();
        assertThat(send("POST", "owntracks", "", TestDeployment.SIGNER.forTracker(new UserId("rider-1"), ofDays(90)))
                        .statusCode())
                .isEqualTo(200);
        await().until(() -> phone.closeCode() == 4001);
        assertThat(send("POST", "owntracks", "", token).body()).contains("401", "withdrawn");
        assertThat(other.closeCode()).isZero();
    }

    private HttpResponse<String> send(String method, String path, String body, String credential) {
        UnaryOperator<String> filled = text -> text.replace("SECONDS", Long.toString(at.getEpochSecond()))
                .replace("ISO", at.toString())
                .replace("TOKEN", credential);
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(node.api() + "/v1/track/" + filled.apply(path)))
                .header("Content-Type", body.startsWith("{") ? "application/json" : "application/x-www-form-urlencoded")
                .method(method, HttpRequest.BodyPublishers.ofString(filled.apply(body)));
        if (path.startsWith("owntracks")) {
            request.header(
                    "Authorization",
                    "Basic " + Base64.getEncoder().encodeToString(("any:name:" + credential).getBytes(UTF_8)));
        }
        return node.service()
                .client()
                .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
