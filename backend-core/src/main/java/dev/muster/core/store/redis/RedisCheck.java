package dev.muster.core.store.redis;

import dev.muster.core.model.Futures;
import dev.muster.core.model.Spans;
import dev.muster.core.model.Unavailable;
import dev.muster.core.ops.Reach;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.resource.ClientResources;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Tries every server of a Redis by itself, so that it can say which are out of reach when attaching would only fail. */
public final class RedisCheck {
    private RedisCheck() {}

    /** Blocks, for two timeouts at most. */
    public static List<Reach> run(RedisOptions options) {
        ClientResources resources = options.resources();
        RedisClient client = RedisClient.create(resources);
        client.setOptions(options.client().mutate().autoReconnect(false).build());
        RedisURI seed = options.uri();
        try {
            List<RedisURI> servers = Futures.join(
                    ask(client, seed, commands -> commands.clusterNodes().exceptionally(notACluster -> ""))
                            .thenApply(nodes -> announced(nodes, seed))
                            .exceptionally(failure -> List.of(seed)));
            return Futures.join(Futures.each(
                    servers,
                    server -> ask(client, server, RedisAsyncCommands::ping)
                            .handle((pong, failure) -> new Reach(
                                    "Redis at " + Topology.address(server)
                                            + Optional.ofNullable(
                                                            options.addressMap().get(Topology.address(server)))
                                                    .map(mapped -> ", by way of " + mapped)
                                                    .orElse(""),
                                    failure == null ? null : Futures.message(Failures.translate(failure))))));
        } finally {
            RedisStore.shutDown(client, resources);
        }
    }

    private static List<RedisURI> announced(String nodes, RedisURI seed) {
        List<RedisURI> servers = ClusterPartitionParser.parse(nodes).stream()
                .filter(node -> node.getUri() != null)
                .map(node -> RedisURI.builder(seed)
                        .withHost(node.getUri().getHost())
                        .withPort(node.getUri().getPort())
                        .build())
                .sorted(Comparator.comparing(Topology::address))
                .toList();
        return servers.isEmpty() ? List.of(seed) : servers;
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
                                    throw new Unavailable("No answer in " + Spans.words(RedisOptions.TIMEOUT) + ".");
                                },
                                CompletableFuture.delayedExecutor(
                                        RedisOptions.TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)),
                        answer -> answer);
    }
}
