package dev.muster.core.client;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sends requests to one node's API, and turns an error response into a {@link MusterException}. */
final class HttpTransport {
    private static final Duration CONNECT_TIMEOUT = ofSeconds(5);
    private static final Duration ANSWER_TIMEOUT = ofSeconds(20);

    /** Errors that say nothing about what the caller asked for. A caller sees each as {@code unavailable}. */
    private static final Set<String> NOT_REFUSALS =
            Set.of(MusterException.UNAVAILABLE, "internal", "timeout", "method_not_allowed", "");

    private final HttpClient http;
    private final URI base;

    static HttpClient defaultClient() {
        return HttpClient.newBuilder().connectTimeout(CONNECT_TIMEOUT).build();
    }

    HttpTransport(URI api, HttpClient http) {
        this.http = http;
        base = URI.create((api.toString().contains("://") ? "" : "http://")
                + api.toString().replaceFirst("/+$", ""));
        if (base.getHost() == null || !Set.of("http", "https").contains(base.getScheme())) {
            throw new IllegalArgumentException(api + " is not an http or https address.");
        }
    }

    /** Returns the response's body, which may be empty. */
    CompletableFuture<String> send(String token, String method, String path, @Nullable Object body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(base + path))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(ANSWER_TIMEOUT)
                .header("Authorization", "Bearer " + token.strip())
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body == null ? "" : ClientJson.write(body)))
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .exceptionallyCompose(failure -> failedFuture(unreachable(failure)))
                .thenApply(this::body);
    }

    private MusterException unreachable(Throwable failure) {
        String why = failure.getCause() instanceof ConnectException
                ? "nothing accepts a connection there."
                : MusterException.of(failure).getMessage();
        return MusterException.unavailable("Cannot reach " + base + ": " + why);
    }

    private String body(HttpResponse<String> response) {
        if (response.statusCode() / 100 == 2) {
            return response.body();
        } else if (!response.headers().firstValue("Content-Type").orElse("").startsWith("application/problem+json")) {
            throw new MusterException(
                    MusterException.UNAVAILABLE,
                    base + " answered " + response.statusCode()
                            + ", and not as a Muster API does. Is this the API's port?",
                    retryAfter(response));
        }
        JsonNode problem = ClientJson.parse(response.body());
        String code = problem.path("code").asText("");
        String detail = problem.path("detail").asText("The node answered " + response.statusCode() + ".");
        throw new MusterException(
                NOT_REFUSALS.contains(code) ? MusterException.UNAVAILABLE : code, detail, retryAfter(response));
    }

    static Duration retryAfter(HttpResponse<?> response) {
        return response.headers()
                .firstValue("Retry-After")
                .filter(text -> text.matches("\\d{1,6}"))
                .map(text -> ofSeconds(Long.parseLong(text)))
                .orElse(Duration.ZERO);
    }
}
