package dev.muster.core.store.redis;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.ops.ServerCheck;
import dev.muster.core.store.HostPort;
import dev.muster.core.text.Durations;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.resource.ClientResources;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Tries each Redis server separately, to say which ones are unreachable when attaching would only report a failure. */
public final class RedisCheck {
    private RedisCheck() {}

    /** Blocks: for two timeouts, if there is one address. */
    public static List<ServerCheck> run(RedisOptions options) {
        RedisAddress address = options.parsed();
        ClientResources resources = options.plainResources();
        RedisClient client = options.directClient(resources);
        try {
            ServerDiscovery found = ServerDiscovery.of(client, address, new Keys(options.prefix()));
            return ping(client, options, found.isCluster() ? found.announced() : List.of(found.server()));
        } catch (RedisException | Refusal | Unavailable e) {
            return List.of(new ServerCheck("Redis at " + address, Futures.message(RedisErrors.translate(e))));
        } finally {
            RedisStore.shutDown(client, resources);
        }
    }

    /** Blocks, for one timeout at most. */
    static List<ServerCheck> ping(RedisClient client, RedisOptions options, List<HostPort> servers) {
        RedisAddress address = options.parsed();
        return Futures.join(Futures.each(
                servers,
                server -> ask(client, address.uri(server), RedisAsyncCommands::ping)
                        .handle((pong, failure) -> new ServerCheck(
                                "Redis at " + server
                                        + Optional.ofNullable(
                                                        options.addressMap().get(server.toString()))
                                                .map(mapped -> ", by way of " + mapped)
                                                .orElse(""),
                                failure == null ? null : Futures.message(RedisErrors.translate(failure))))));
    }

    private static CompletableFuture<String> ask(
            RedisClient client,
            RedisURI server,
            Function<RedisAsyncCommands<String, String>, CompletionStage<String>> question) {
        return Handshake.open(client, server)
                .thenCompose(link -> question.apply(link.async()))
                .applyToEither(
                        CompletableFuture.supplyAsync(
                                () -> {
                                    throw new Unavailable(
                                            "No answer in " + Durations.words(RedisOptions.TIMEOUT) + ".");
                                },
                                CompletableFuture.delayedExecutor(
                                        RedisOptions.TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)),
                        answer -> answer);
    }
}
