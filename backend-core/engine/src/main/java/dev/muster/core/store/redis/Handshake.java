package dev.muster.core.store.redis;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.concurrent.CompletableFuture;

/** Opens a connection, so that a failure gives its real cause. */
final class Handshake {
    private static final int TRIES = 4;

    private Handshake() {}

    static CompletableFuture<StatefulRedisConnection<String, String>> open(RedisClient client, RedisURI server) {
        return open(client, server, TRIES);
    }

    /**
     * Lettuce hangs up after a refused password, and sometimes reports the hang-up instead of the refusal. Trying again
     * gets the real error.
     */
    private static CompletableFuture<StatefulRedisConnection<String, String>> open(
            RedisClient client, RedisURI server, int tries) {
        return client.connectAsync(Utf8Codec.CODEC, server)
                .toCompletableFuture()
                .exceptionallyCompose(failure -> tries > 1
                                && Futures.message(RedisErrors.translate(failure))
                                        .matches(".*(closed prematurely|not registered).*")
                        ? open(client, server, tries - 1)
                        : failedFuture(failure));
    }
}
