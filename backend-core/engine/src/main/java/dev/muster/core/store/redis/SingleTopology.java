package dev.muster.core.store.redis;

import dev.muster.core.loop.Futures;
import dev.muster.core.telemetry.FailureCounter;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One server behind one address. A managed service fails over by pointing the address at another server, and leaves the
 * old primary running as a replica with its connections open. So this asks for the server's role every second, and
 * reconnects if it has been demoted.
 */
final class SingleTopology implements Topology {
    private static final Logger LOG = LoggerFactory.getLogger(SingleTopology.class);

    private final RedisClient client;
    private final Connections connections;
    private final StatefulRedisConnection<String, String> connection;
    private final List<Server> servers;
    private final ScheduledFuture<?> checks;
    private volatile boolean wantsPrimary;
    private boolean asking;
    private boolean demoted;

    /**
     * If the address leads to a replica from the start, somebody wants to inspect that replica. The connection stays
     * there until they write.
     */
    SingleTopology(
            RedisClient client,
            Connections connections,
            RedisURI uri,
            boolean isReplica,
            ScheduledExecutorService timers,
            FailureCounter failures) {
        this.client = client;
        this.connections = connections;
        wantsPrimary = !isReplica;
        connection = client.connect(Utf8Codec.CODEC, uri);
        connections.keepTogether();
        servers = List.of(Server.whole(uri));
        checks = timers.scheduleWithFixedDelay(() -> checkRole(timers, failures), 1, 1, TimeUnit.SECONDS);
    }

    @Override
    public boolean isCluster() {
        return false;
    }

    @Override
    public RedisClusterAsyncCommands<String, String> commands() {
        return connection.async();
    }

    @Override
    public List<Server> servers() {
        return servers;
    }

    @Override
    public RuntimeException failed(Throwable failure) {
        if (RedisErrors.is(failure, "READONLY")) {
            wantsPrimary = true;
        }
        return RedisErrors.translate(failure);
    }

    private void checkRole(Executor timers, FailureCounter failures) {
        if (!asking) {
            asking = true;
            Futures.when(
                    Futures.attempt(() -> HelloReply.of(connection))
                            .whenCompleteAsync((hello, failure) -> asking = false, timers),
                    this::heard,
                    failures);
        }
    }

    private void heard(HelloReply hello) {
        boolean was = demoted;
        demoted = wantsPrimary && hello.isReplica();
        if (demoted) {
            if (!was) {
                LOG.warn(
                        "Redis at {} has become a replica; dialling until the address leads to a primary",
                        servers.get(0).address());
            }
            connections.reconnect();
        }
    }

    @Override
    public void close() {
        checks.cancel(false);
        RedisStore.shutDown(client);
    }
}
