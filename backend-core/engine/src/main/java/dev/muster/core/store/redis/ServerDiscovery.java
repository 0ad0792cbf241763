package dev.muster.core.store.redis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.store.HostPort;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.util.Comparator;
import java.util.List;

/**
 * What an address leads to: one server, sentinels or a cluster. Finding out also refuses a server that Muster cannot
 * run on.
 *
 * @param server the one that answered; for sentinels, their primary
 * @param announced every server of a cluster, as it names them; none if it is no cluster
 */
record ServerDiscovery(HostPort server, boolean isReplica, List<HostPort> announced) {
    private static final int TRIES = 3;

    /** Blocks. It sends only what a read-only user may. */
    static ServerDiscovery of(RedisClient client, RedisAddress address, Keys keys) {
        List<HostPort> candidates =
                address.primaryName() == null ? address.servers() : List.of(Sentinels.primary(client, address));
        RuntimeException first = null;
        for (HostPort server : candidates) {
            // A cluster rejects any database but 0 during login, so the first look must use database 0.
            RedisURI uri = RedisURI.builder(address.uri(server)).withDatabase(0).build();
            try {
                return look(client, uri, server, address, keys, TRIES);
            } catch (RedisException e) {
                first = requireNonNullElse(first, e);
            }
        }
        if (address.primaryName() != null
                && RedisErrors.translate(requireNonNull(first)) instanceof Unavailable unreached) {
            throw new Unavailable("The sentinels answer, but their primary, " + candidates.get(0) + ", does not. "
                    + unreached.getMessage()
                    + ". If this machine reaches it under another address, say so in redis.address-map.");
        }
        throw requireNonNull(first);
    }

    boolean isCluster() {
        return !announced.isEmpty();
    }

    /** About one new connection in some thousands is not usable when Lettuce hands it over. That must not stop a node's start. */
    private static ServerDiscovery look(
            RedisClient client, RedisURI uri, HostPort server, RedisAddress address, Keys keys, int tries) {
        try (StatefulRedisConnection<String, String> connection = Futures.join(Handshake.open(client, uri))) {
            return look(connection, server, address, keys);
        } catch (RedisException e) {
            if (tries == 1 || !Futures.message(e).contains("Currently not connected")) {
                throw e;
            }

            return look(client, uri, server, address, keys, tries - 1);
        }
    }

    private static ServerDiscovery look(
            StatefulRedisConnection<String, String> connection, HostPort server, RedisAddress address, Keys keys) {
        HelloReply hello = Futures.join(HelloReply.of(connection).exceptionally(tooOld -> HelloReply.UNKNOWN));
        if (hello.mode().equals("sentinel")) {
            throw Refusal.badInput(server + " is a sentinel. Write redis-sentinel://" + address
                    + "#NAME, where NAME is what it calls the primary.");
        } else if (lacksReadOnlyScripts(connection, keys)) {
            throw new Refusal(
                    Refusal.Code.CONFLICT,
                    "Redis at " + server + " is "
                            + (hello.version().isEmpty() ? "too old" : "version " + hello.version())
                            + ", and has no EVALSHA_RO. Muster needs Redis 7.0 or later, or Valkey.");
        }
        ServerDiscovery found = new ServerDiscovery(server, hello.isReplica(), announced(connection, server));
        if (found.isCluster() && address.database() != 0) {
            throw Refusal.badInput("Redis at " + server
                    + " is a cluster, on which Muster uses only database 0. Take the database number out of"
                    + " the address. To keep deployments apart on one cluster, use redis.prefix.");
        } else if (!found.isCluster()
                && address.primaryName() == null
                && address.servers().size() > 1) {
            throw Refusal.badInput("Redis at " + server
                    + " is not a cluster, so give only one address. For a primary and its replicas, name their"
                    + " sentinels: redis-sentinel://HOST:PORT,HOST:PORT#NAME.");
        }
        return found;
    }

    /**
     * Read-only scripts came with Redis 7, as sharded channels did. Testing for the command works even where a managed
     * service misreports its version.
     */
    private static boolean lacksReadOnlyScripts(StatefulRedisConnection<String, String> connection, Keys keys) {
        return Futures.join(connection
                .async()
                .evalshaReadOnly("0".repeat(40), ScriptOutputType.STATUS, new String[] {keys.deployment()})
                .toCompletableFuture()
                .handle((none, failure) -> failure != null && RedisErrors.is(failure, "ERR unknown command")));
    }

    private static List<HostPort> announced(StatefulRedisConnection<String, String> connection, HostPort server) {
        try {
            return ClusterPartitionParser.parse(connection.sync().clusterNodes()).stream()
                    .filter(node -> node.getUri() != null || node.is(RedisClusterNode.NodeFlag.MYSELF))
                    .map(node -> node.getUri() == null
                            ? server
                            : new HostPort(
                                    node.getUri().getHost(), node.getUri().getPort()))
                    .sorted(Comparator.comparing(HostPort::toString))
                    .toList();
        } catch (RedisCommandExecutionException e) {
            if (RedisErrors.is(e, "ERR") || RedisErrors.is(e, "NOPERM")) {
                return List.of();
            }
            throw e;
        }
    }
}
