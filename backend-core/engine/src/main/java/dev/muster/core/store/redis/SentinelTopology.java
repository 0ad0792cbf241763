package dev.muster.core.store.redis;

import dev.muster.core.loop.Futures;
import dev.muster.core.store.HostPort;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the primary that the sentinels name. They are asked every second, because a replaced primary goes on taking
 * writes until the sentinels reach it, and those writes are lost.
 */
final class SentinelTopology implements Topology {
    private static final Logger LOG = LoggerFactory.getLogger(SentinelTopology.class);

    private record Primary(
            HostPort address, List<Server> servers, StatefulRedisConnection<String, String> connection) {}

    private final RedisClient client;
    private final RedisAddress address;
    private final Sentinels sentinels;
    private final ScheduledFuture<?> checks;
    private volatile Primary primary;
    private volatile boolean lost;
    private CompletableFuture<Void> following = Futures.done();

    SentinelTopology(
            RedisClient client,
            Sentinels sentinels,
            RedisAddress address,
            HostPort first,
            ScheduledExecutorService timers) {
        this.client = client;
        this.sentinels = sentinels;
        this.address = address;
        primary = Futures.join(connect(first));
        checks = timers.scheduleWithFixedDelay(this::follow, 1, 1, TimeUnit.SECONDS);
    }

    @Override
    public boolean isCluster() {
        return false;
    }

    @Override
    public RedisClusterAsyncCommands<String, String> commands() {
        return primary.connection().async();
    }

    @Override
    public List<Server> servers() {
        return primary.servers();
    }

    /** While no sentinel answers, the last primary serves. */
    private void follow() {
        if (following.isDone()) {
            following = sentinels
                    .primary()
                    .thenCompose(named -> named.equals(primary.address())
                            ? Futures.done()
                            : connect(named).thenCompose(this::moveTo))
                    .whenComplete((followed, failure) -> {
                        if (failure != null && !lost) {
                            LOG.warn(
                                    "Cannot follow the sentinels, so {} stays the primary. {}",
                                    primary.address(),
                                    Futures.message(RedisErrors.translate(failure)));
                        }
                        lost = failure != null;
                    });
        }
    }

    private CompletableFuture<Void> moveTo(Primary next) {
        Primary last = primary;
        primary = next;
        LOG.warn("The sentinels have moved the primary from {} to {}", last.address(), next.address());
        return last.connection().closeAsync().completeOnTimeout(null, 1, TimeUnit.SECONDS);
    }

    private CompletableFuture<Primary> connect(HostPort server) {
        RedisURI uri = address.uri(server);
        return client.connectAsync(Utf8Codec.CODEC, uri)
                .toCompletableFuture()
                .thenApply(connection -> new Primary(server, List.of(Server.whole(uri)), connection));
    }

    @Override
    public void close() {
        checks.cancel(false);
        sentinels.close();
        RedisStore.shutDown(client);
    }
}
