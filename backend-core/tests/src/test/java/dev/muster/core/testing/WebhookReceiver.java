package dev.muster.core.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.muster.core.text.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A real HTTP server that takes events, checks their signature, and lists who is online on a resync before it answers. */
public final class WebhookReceiver implements AutoCloseable {
    private static final byte[] KEY = "the key of a test's webhook".getBytes(UTF_8);

    public final EventConsumer consumer = new EventConsumer();
    public final List<String> bodies = new CopyOnWriteArrayList<>();
    public volatile boolean down;
    public volatile Http listsAt;

    private final HttpServer server;

    /** Makes itself the deployment's {@code events.webhook}. */
    public WebhookReceiver(TestDeployment deployment) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        deployment.own(this);
        deployment
                .set("events.webhook", "http://127.0.0.1:" + server.getAddress().getPort() + "/events")
                .variable(
                        "MUSTER_WEBHOOK_SECRET", "whsec_" + Base64.getEncoder().encodeToString(KEY));
    }

    /** Reads every page. */
    public static List<JsonNode> listOnline(Http service, int limit) {
        List<JsonNode> users = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            Http.Answer answer = service.get("/v1/presence/online?limit=" + limit + "&cursor=" + cursor);
            assertThat(answer.status()).as(answer.body()).isEqualTo(200);
            assertThat(answer.json().get("users")).hasSizeLessThanOrEqualTo(limit);
            answer.json().get("users").forEach(users::add);
            cursor = answer.json().path("next").textValue();
        }
        return users;
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            exchange.sendResponseHeaders(
                    !down && isSigned(exchange.getRequestHeaders(), body) && take(body) ? 204 : 503, -1);
        }
    }

    private boolean take(String body) {
        try {
            for (JsonNode event : Json.read(body, JsonNode.class).get("events")) {
                if (event.get("type").asText().equals("resync") && listsAt != null) {
                    consumer.beginResync().accept(listOnline(listsAt, 100));
                }
                consumer.take(event);
            }
            return bodies.add(body);
        } catch (AssertionError | CompletionException notListed) {
            return false;
        }
    }

    private static boolean isSigned(Headers headers, String body) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(KEY, "HmacSHA256"));
            String signed = headers.getFirst("webhook-id") + "." + headers.getFirst("webhook-timestamp") + "." + body;
            return headers.getFirst("webhook-signature")
                    .equals("v1," + Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8))));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
