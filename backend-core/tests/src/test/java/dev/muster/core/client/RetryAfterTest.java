package dev.muster.core.client;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.testing.Client;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.ServerWebSocket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The client, against small servers that refuse it as a node with too much to do would. */
class RetryAfterTest {
    /** Longer than the client's own first wait can be. */
    private static final Duration WAIT = ofSeconds(1);

    private final Vertx vertx = Vertx.vertx();
    private final List<Long> dialled = new CopyOnWriteArrayList<>();
    private final List<MusterException> refusals = new CopyOnWriteArrayList<>();

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    @Test
    void shedHelloIsNotRepeatedBeforeItsTime() {
        assertWaitsAfterRefusal(request -> shed(request, WAIT));
    }

    @Test
    void refusedUpgradeIsNotRepeatedBeforeItsTime() {
        assertWaitsAfterRefusal(request -> request.response()
                .setStatusCode(503)
                .putHeader("Retry-After", "1")
                .end());
    }

    private void assertWaitsAfterRefusal(Handler<HttpServerRequest> refuse) {
        URI node = serve(request -> {
            dialled.add(System.nanoTime());
            if (dialled.size() == 1) {
                refuse.handle(request);
            } else {
                welcome(request, RetryAfterTest::accept);
            }
        });
        try (MusterSocket socket = connect(node)) {
            assertThat(socket.away(true)).succeedsWithin(ofSeconds(45));
        }
        assertThat(Duration.ofNanos(dialled.get(1) - dialled.get(0))).isGreaterThanOrEqualTo(WAIT);
        await().untilAsserted(() ->
                assertThat(refusals).map(MusterException::retryAfter).containsExactly(WAIT));
    }

    @Test
    void nodeThatAskedForTimeIsSkippedWhileAnotherIsTried() {
        URI busy = serve(request -> {
            dialled.add(System.nanoTime());
            shed(request, Duration.ofHours(1));
        });
        List<HttpServerRequest> tries = new CopyOnWriteArrayList<>();
        URI other = serve(request -> {
            tries.add(request);
            if (tries.size() == 1) {
                request.response().setStatusCode(503).end();
            } else {
                welcome(request, RetryAfterTest::accept);
            }
        });
        try (MusterSocket socket = connect(busy, other)) {
            assertThat(socket.away(true)).succeedsWithin(ofSeconds(45));
        }
        assertThat(dialled).hasSize(1);
    }

    @Test
    void refusedCallGivesItsTimeWhichAlsoDelaysTheNextConnection() {
        URI node = serve(request -> {
            dialled.add(System.nanoTime());
            welcome(request, (socket, frame) -> {
                socket.writeTextMessage(Client.json(
                        "{'type':'error','id':%s,'code':'unavailable','message':'Busy.','retryAfterMs':1250}",
                        frame.path("id").asLong()));
                socket.close((short) 1011);
            });
        });
        try (MusterSocket socket = connect(node)) {
            assertThat(failureOf(socket.send("thread", "hi")).retryAfter()).isEqualTo(ofMillis(1250));
            await().until(() -> dialled.size() > 1);
        }
        assertThat(Duration.ofNanos(dialled.get(1) - dialled.get(0))).isGreaterThanOrEqualTo(ofMillis(1250));
    }

    /** A load balancer answers with a page of its own. */
    @ParameterizedTest
    @ValueSource(strings = {"application/problem+json", "text/html"})
    void unavailableAnswerGivesItsTime(String type) {
        URI node = serve(request -> request.response()
                .setStatusCode(503)
                .putHeader("Content-Type", type)
                .putHeader("Retry-After", "7")
                .end(Client.json("{'code':'unavailable','detail':'Busy.'}")));

        MusterException failure = failureOf(new MusterApi(node, () -> "token").friends("ada"));

        assertThat(failure.code()).isEqualTo("unavailable");
        assertThat(failure.retryAfter()).isEqualTo(ofSeconds(7));
    }

    private URI serve(Handler<HttpServerRequest> handler) {
        int port = vertx.createHttpServer()
                .requestHandler(request -> {
                    if (request.path().equals("/v1/socket") || request.path().endsWith("/friends")) {
                        handler.handle(request);
                    } else {
                        request.response().end("{}");
                    }
                })
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        return URI.create("http://127.0.0.1:" + port);
    }

    private MusterSocket connect(URI... nodes) {
        MusterSocket.Builder builder = MusterSocket.builder("phone", () -> "token");
        for (URI node : nodes) {
            builder.node(URI.create("ws://" + node.getAuthority() + "/v1/socket"), node);
        }
        return builder.listener(new MusterSocket.Listener() {
                    @Override
                    public void refused(MusterException reason) {
                        refusals.add(reason);
                    }
                })
                .connect();
    }

    private static void shed(HttpServerRequest request, Duration wait) {
        request.toWebSocket()
                .onSuccess(socket -> socket.textMessageHandler(hello -> {
                    socket.writeTextMessage(Client.json(
                            "{'type':'error','code':'unavailable','message':'Busy.','retryAfterMs':%s}",
                            wait.toMillis()));
                    socket.close((short) 1013);
                }));
    }

    private static void welcome(HttpServerRequest request, BiConsumer<ServerWebSocket, JsonNode> onCall) {
        request.toWebSocket()
                .onSuccess(socket -> socket.textMessageHandler(text -> {
                    JsonNode frame = ClientJson.parse(text);
                    if (frame.path("type").asText().equals("hello")) {
                        socket.writeTextMessage(Client.json(
                                "{'type':'welcome','node':'one','user':'ada','heartbeatMs':60000,'leaseMs':120000}"));
                    } else if (frame.hasNonNull("id")) {
                        onCall.accept(socket, frame);
                    }
                }));
    }

    private static void accept(ServerWebSocket socket, JsonNode frame) {
        socket.writeTextMessage(
                Client.json("{'type':'ok','id':%s}", frame.path("id").asLong()));
    }

    private static MusterException failureOf(CompletableFuture<?> call) {
        await().until(call::isDone);
        return MusterException.of(catchThrowable(call::join));
    }
}
