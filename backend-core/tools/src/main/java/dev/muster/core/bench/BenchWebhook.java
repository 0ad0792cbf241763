package dev.muster.core.bench;

import dev.muster.core.node.Closer;
import dev.muster.core.text.Json;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;

/** A receiver of events in the benchmark's own process. */
final class BenchWebhook {
    record Event(Instant at, String type) {}

    private record Batch(List<Event> events) {}

    private BenchWebhook() {}

    /** Gives the listener each event, with when it arrived. Returns its URL. */
    static String start(BiConsumer<Event, Instant> listener, Closer parts) {
        Vertx vertx = Vertx.vertx();
        parts.add(() -> vertx.close().await());
        return "http://127.0.0.1:"
                + vertx.createHttpServer()
                        .requestHandler(request -> request.body().onSuccess(body -> {
                            Instant now = Instant.now();
                            Json.read(body.toString(), Batch.class)
                                    .events()
                                    .forEach(event -> listener.accept(event, now));
                            request.response().end();
                        }))
                        .listen(0, "127.0.0.1")
                        .await()
                        .actualPort();
    }
}
