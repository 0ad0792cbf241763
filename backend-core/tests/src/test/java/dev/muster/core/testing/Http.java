package dev.muster.core.testing;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.text.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;

/** A node's API, as any HTTP client sees it. */
public record Http(URI api, String token, HttpClient client) {
    private static final HttpClient SHARED =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public record Answer(int status, String type, String body) {
        public JsonNode json() {
            return Json.read(body, JsonNode.class);
        }
    }

    /** With an empty token, no {@code Authorization} header is sent. */
    public Http(URI api, String token) {
        this(api, token, SHARED);
    }

    public Answer get(String path) {
        return send("GET", path, "");
    }

    /** The body is written as for {@link Client#json}. */
    public Answer send(String method, String path, String body, Object... values) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(api + path))
                .timeout(ofSeconds(30))
                .method(method, HttpRequest.BodyPublishers.ofString(Client.json(body, values)));
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        HttpResponse<String> response = client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(
                response.statusCode(),
                response.headers().firstValue("Content-Type").orElse(""),
                response.body());
    }

    public void befriend(String one, String... others) {
        for (String other : others) {
            assertThat(send("PUT", "/v1/users/" + ApiClient.encode(one) + "/friends/" + ApiClient.encode(other), "")
                            .status())
                    .isEqualTo(204);
        }
    }

    /** Returns the thread's id. */
    public String openThread(String... members) {
        return send("POST", "/v1/threads", "{'members':%s}", List.of(members))
                .json()
                .get("thread")
                .asText();
    }

    public JsonNode presence(String user) {
        return get("/v1/users/" + ApiClient.encode(user) + "/presence").json();
    }
}
