package dev.muster.core.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.testing.Client;
import io.vertx.core.Vertx;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PartialPresenceTest {
    @Test
    void usersOnADeadShardAreToldApartFromThoseWhoAreHidden() {
        Vertx vertx = Vertx.vertx();
        try {
            CompletableFuture<String> asked = new CompletableFuture<>();
            int port = vertx.createHttpServer()
                    .requestHandler(request -> request.body().onSuccess(body -> {
                        asked.complete(request.method() + " " + request.uri() + " " + body);
                        request.response().end(Client.json("""
                                {'users':[{'user':'ada','state':'online','revision':3},
                                          {'user':'bo','state':'unknown','unavailable':true},
                                          {'user':'cy','state':'unknown','revision':0}]}"""));
                    }))
                    .listen(0, "127.0.0.1")
                    .await()
                    .actualPort();

            PartialPresence found = new MusterApi(URI.create("http://127.0.0.1:" + port), () -> "token")
                    .partialPresence(List.of("ada", "bo", "cy"))
                    .join();

            assertThat(asked)
                    .isCompletedWithValue("POST /v1/presence/query?partial=true {\"users\":[\"ada\",\"bo\",\"cy\"]}");
            assertThat(found.users())
                    .containsExactly(
                            new Presence("ada", "online", 3, null),
                            new Presence("bo", "unknown", 0, null),
                            new Presence("cy", "unknown", 0, null));
            assertThat(found.unavailable()).containsExactly("bo");
        } finally {
            vertx.close().await();
        }
    }
}
