package dev.muster.core.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.UserId;
import dev.muster.core.testing.RawSocket;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Phone apps send requests that Java's HTTP client refuses to build, so these are written to a socket. */
class PhoneRequestsTest {
    private static final String FORM = "application/x-www-form-urlencoded";

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private final TestDeployment.Host node = deployment.start("one");
    private final String token = TestDeployment.SIGNER.forTracker(new UserId("rider-1"), ofDays(90));

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        bare % in a query | GET /v1/track/osmand?token=TOKEN&lat=38.72&lon=-9.14&altitude=ALT%speed=0.0 | '' | ''
        bare % before the token | POST /v1/track/osmand?batt=80%&lat=38.72&lon=-9.14&token=TOKEN | '' | ''
        bare % in a form | POST /v1/track/osmand?token=TOKEN | application/x-www-form-urlencoded | lat=38.72&lon=-9.14&batt=80%
        bare % from OwnTracks | POST /v1/track/owntracks?token=TOKEN&d=100% | application/json; charset=utf-8 | {"_type":"location","lat":38.72,"lon":-9.14}
        placeholders | GET /v1/track/osmand?token=TOKEN&lat=38.72&lon=-9.14&acc=%ACC&bearing={6}&sat=%SAT | '' | ''
        semicolons | GET /v1/track/osmand?token=TOKEN;lat=38.72;lon=-9.14;desc=a;b | '' | ''
        letters that are not encoded | GET /v1/track/osmand?token=TOKEN&id=João&lat=38.72&lon=-9.14 | '' | ''
        trailing slash | GET /v1/track/osmand/?token=TOKEN&lat=38.72&lon=-9.14 | '' | ''
        form with no content type | POST /v1/track/osmand?token=TOKEN | '' | lat=38.72&lon=-9.14
        JSON labelled as a form | POST /v1/track/osmand?token=TOKEN | application/x-www-form-urlencoded | {"lat":38.72,"lon":-9.14,"batt":"80%"}
        """)
    void untidyRequestMovesTheRider(String fault, String line, String contentType, String body) throws IOException {
        assertThat(send(line.replace("TOKEN", token), contentType, body)).startsWith("HTTP/1.1 200");
        assertThat(node.service().get("/v1/riders/rider-1").body()).contains("\"online\":true", "[-9.14,38.72]");
    }

    @Test
    void batchOfFiveHundredLocationsIsTaken() throws IOException {
        Instant first = Instant.now().minusSeconds(600);
        String batch = IntStream.rangeClosed(1, 500)
                .mapToObj(n -> """
                    {"timestamp":"%s","coords":{"latitude":38.72,"longitude":%d.5,"accuracy":5}}
                    """.formatted(first.plusSeconds(n), n / 100))
                .collect(joining(",", "{\"location\":[", "]}"));

        assertThat(send("POST /v1/track/osmand?token=" + token, "application/json", batch))
                .startsWith("HTTP/1.1 200");
        assertThat(node.service().get("/v1/riders/rider-1").body()).contains("[5.5,38.72]");
    }

    @Test
    void barePercentDoesNotExcuseABadToken() throws IOException {
        assertThat(send("POST /v1/track/osmand?token=" + token + "x&lat=1&lon=1&batt=80%", FORM, ""))
                .startsWith("HTTP/1.1 401");
    }

    @Test
    void otherRoutesRefuseABarePercent() throws IOException {
        assertThat(send("GET /v1/dispatch/nearest?latitude=1&longitude=1&x=80%", "", ""))
                .startsWith("HTTP/1.1 400");
    }

    private String send(String line, String contentType, String body) throws IOException {
        try (RawSocket socket = new RawSocket(node.api())) {
            return socket.write(line + " HTTP/1.1\r\nHost: test\r\n"
                            + (contentType.isEmpty() ? "" : "Content-Type: " + contentType + "\r\n")
                            + "Content-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n" + body)
                    .readHead();
        }
    }
}
