package dev.muster.core.bench;

import static java.time.Duration.ofDays;

import dev.muster.core.auth.Role;
import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.node.Closer;
import dev.muster.core.riders.PingRequest;
import dev.muster.core.text.Json;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.net.URI;
import java.util.concurrent.CompletableFuture;

/** Sends riders' pings to one node over HTTP, as a backend does. */
final class PingSender {
    private static final int CONNECTIONS = 256;

    private final URI api;
    private final String bearer;
    private final HttpClientAgent http;

    PingSender(BenchNode node, Closer parts) {
        api = node.node().api();
        bearer = "Bearer " + node.signer().forRole(Role.SERVICE, "bench", ofDays(1));
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setUseDaemonThread(true));
        parts.add(() -> vertx.close().await());
        http = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(CONNECTIONS));
    }

    /** Fails unless the ping is accepted. */
    CompletableFuture<?> ping(int rider, Position position) {
        String body = Json.write(new PingRequest(position.latitude(), position.longitude(), RiderStatus.ONLINE, null));
        return http.request(new RequestOptions()
                        .setMethod(HttpMethod.PATCH)
                        .setHost(api.getHost())
                        .setPort(api.getPort())
                        .setURI("/v1/riders/rider-" + rider)
                        .putHeader("Authorization", bearer))
                .compose(request -> request.send(body).compose(response -> response.body()))
                .expecting(answer -> answer.toString().contains("\"accepted\":true"))
                .toCompletionStage()
                .toCompletableFuture();
    }
}
