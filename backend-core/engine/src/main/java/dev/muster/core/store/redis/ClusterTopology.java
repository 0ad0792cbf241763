package dev.muster.core.store.redis;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** Follows a cluster through failovers and slot moves: on a timer, and at once when a command is redirected. */
final class ClusterTopology implements Topology {
    static final String ADDRESS_MAP_ADVICE =
            "If the cluster announces addresses that this machine reaches under others, say so in redis.address-map.";

    private static final Duration REFRESH_EVERY = ofSeconds(2);
    private static final Duration REFRESH_AT_MOST_EVERY = ofMillis(300);

    private final RedisClusterClient client;
    private final StatefulRedisClusterConnection<String, String> connection;
    private final RedisURI seed;
    private List<RedisClusterNode> described = List.of();
    private List<Server> servers = List.of();

    ClusterTopology(
            ClientResources resources, List<RedisURI> seeds, ClientOptions options, CommandCounter commandCounter) {
        seed = seeds.get(0);
        client = RedisClusterClient.create(resources, seeds);
        client.setOptions(ClusterClientOptions.builder(options)
                .topologyRefreshOptions(ClusterTopologyRefreshOptions.builder()
                        .enablePeriodicRefresh(REFRESH_EVERY)
                        .adaptiveRefreshTriggersTimeout(REFRESH_AT_MOST_EVERY)
                        .refreshTriggersReconnectAttempts(1)
                        .build())
                // A redirect may name a server that has only just joined.
                .validateClusterNodeMembership(false)
                .build());
        client.addListener(commandCounter);
        try {
            connection = client.connect(Utf8Codec.CODEC);
        } catch (RedisException e) {
            close();
            throw e;
        }
    }

    @Override
    public boolean isCluster() {
        return true;
    }

    @Override
    public RedisClusterAsyncCommands<String, String> commands() {
        return connection.async();
    }

    @Override
    @SuppressWarnings(
            "ReferenceEquality") // Lettuce makes new descriptions at each refresh, and equal ones may differ in slots.
    public synchronized List<Server> servers() {
        List<RedisClusterNode> nodes = List.copyOf(connection.getPartitions());
        if (!nodes.isEmpty() && (described.isEmpty() || nodes.get(0) != described.get(0))) {
            described = nodes;
            servers = nodes.stream()
                    .filter(node ->
                            !node.is(RedisClusterNode.NodeFlag.NOADDR) && !node.is(RedisClusterNode.NodeFlag.HANDSHAKE))
                    .map(node -> server(node, nodes))
                    .sorted(Comparator.comparing(Server::address))
                    .toList();
        }
        return servers;
    }

    @Override
    public RuntimeException failed(Throwable failure) {
        RuntimeException translated = RedisErrors.translate(failure);
        return Futures.cause(failure) instanceof RedisConnectionException unreached && translated instanceof Unavailable
                ? new Unavailable(
                        translated.getMessage() + ". " + unreached.getMessage() + ". " + ADDRESS_MAP_ADVICE, unreached)
                : translated;
    }

    private Server server(RedisClusterNode node, List<RedisClusterNode> all) {
        BitSet slots = new BitSet();
        node.forEachSlot(slots::set);
        String primary = all.stream()
                .filter(other -> other.getNodeId().equals(node.getSlaveOf()))
                .map(other -> Topology.address(other.getUri()))
                .findFirst()
                .orElse(null);
        RedisURI uri = RedisURI.builder(seed)
                .withHost(node.getUri().getHost())
                .withPort(node.getUri().getPort())
                .build();
        return new Server(Topology.address(uri), uri, primary, slots);
    }

    @Override
    public void close() {
        RedisStore.shutDown(client);
    }
}
