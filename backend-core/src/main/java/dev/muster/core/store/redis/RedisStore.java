package dev.muster.core.store.redis;

import static java.time.Duration.ofSeconds;

import dev.muster.core.bus.Bus;
import dev.muster.core.fleet.Marker;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.Rosters;
import dev.muster.core.model.Futures;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Threads;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.PolicyStore;
import dev.muster.core.nearby.Positions;
import dev.muster.core.ops.ShardProbe;
import dev.muster.core.people.FenceMirror;
import dev.muster.core.presence.Leases;
import dev.muster.core.presence.Watchers;
import dev.muster.core.repair.Expiries;
import dev.muster.core.repair.Keyspace;
import dev.muster.core.riders.Lanes;
import dev.muster.core.store.LiveStore;
import dev.muster.core.store.Stamp;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** One Redis or Valkey, or a cluster of them, found from any one address. */
public final class RedisStore implements LiveStore {

    private static final Duration SHUTS_DOWN_WITHIN = ofSeconds(2);

    private final RedisURI seed;
    private final ClientResources resources;
    private final RedisClient direct;
    private final Topology topology;
    private final ScheduledExecutorService timers = Executors.newSingleThreadScheduledExecutor(Threads.named("redis"));
    private final Redis redis;
    private final Links<StatefulRedisConnection<String, String>> links;
    private final Links<StatefulRedisConnection<String, String>> waiting;
    private final RedisExpiries expiries;
    private final Meter meter;

    private RedisStore(RedisURI seed, ClientResources resources, RedisClient direct, Topology topology, Meter meter) {
        this.meter = meter;
        this.seed = seed;
        this.resources = resources;
        this.direct = direct;
        this.topology = topology;
        redis = new Redis(topology, timers);
        links = new Links<>(server -> direct.connectAsync(Utf8.CODEC, server.uri()));
        waiting = new Links<>(server -> direct.connectAsync(Utf8.CODEC, server.uri()));
        expiries = new RedisExpiries(topology, direct, timers, seed.getDatabase());
    }

    /** Blocks while it connects. */
    public static RedisStore connect(RedisOptions options) {
        RedisURI seed = options.uri();
        ClientResources resources = options.resources();
        ClientOptions common = options.client();
        Meter meter = new Meter();
        RedisClient direct = RedisClient.create(resources);
        direct.addListener(meter);
        direct.setOptions(common.mutate().autoReconnect(false).build());
        try {
            Topology topology = isCluster(direct, seed)
                    ? new ClusterTopology(resources, seed, common, meter)
                    : new SingleTopology(resources, seed, common, meter);
            return new RedisStore(seed, resources, direct, topology, meter);
        } catch (RedisException e) {
            shutDown(direct, resources);
            RuntimeException failure = Failures.translate(e);
            throw failure instanceof Refusal
                    ? failure
                    : new Unavailable("Cannot reach Redis at " + options + ". " + failure.getMessage(), e);
        }
    }

    /** Asks for what a cluster's client must be allowed to read anyway, so that it needs no further permission. */
    private static boolean isCluster(RedisClient client, RedisURI seed) {
        try (StatefulRedisConnection<String, String> connection = Futures.join(Handshake.open(client, seed))) {
            return !connection.sync().clusterNodes().isEmpty();
        } catch (RedisCommandExecutionException e) {
            if (Failures.is(e, "ERR") || Failures.is(e, "NOPERM")) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public String description() {
        return (topology.isCluster() ? "Redis Cluster at " : "Redis at ") + Topology.address(seed);
    }

    @Override
    public Stamp stamp() {
        return new RedisStamp(redis);
    }

    @Override
    public Leases leases() {
        return new RedisLeases(redis);
    }

    @Override
    public Watchers watchers() {
        return new Watchers() {
            @Override
            public CompletableFuture<Void> add(UserId watched, NodeId node) {
                return redis.run(commands -> commands.sadd(Keys.watchers(watched), node.toString()));
            }

            @Override
            public CompletableFuture<Void> remove(UserId watched, NodeId node) {
                return redis.run(commands -> commands.srem(Keys.watchers(watched), node.toString()));
            }
        };
    }

    @Override
    public Positions positions() {
        return new RedisPositions(redis);
    }

    @Override
    public PolicyStore policies() {
        return new RedisPolicies(redis);
    }

    @Override
    public Lanes lanes() {
        return Lanes.from(lane -> new RedisLane(redis, topology, waiting, Keys.Lane.numbered(lane)));
    }

    @Override
    public Registry registry() {
        return new RedisRegistry(redis);
    }

    @Override
    public Rosters rosters() {
        return new RedisRosters(redis);
    }

    @Override
    public Keyspace keyspace() {
        return new RedisKeyspace(redis, topology, links);
    }

    @Override
    public Expiries expiries() {
        return expiries;
    }

    @Override
    public ShardProbe shards() {
        return new RedisProbe(topology, links, seed.getDatabase(), meter);
    }

    @Override
    public FenceMirror fences() {
        return new RedisFences(redis);
    }

    @Override
    public Marker marker(NodeId node) {
        return new RedisMarker(redis, topology, node);
    }

    @Override
    public Bus openBus() {
        return new RedisBus(redis, topology, direct, timers);
    }

    @Override
    public void close() {
        timers.shutdownNow();
        expiries.close();
        links.close();
        waiting.close();
        topology.close();
        shutDown(direct, resources);
    }

    static void shutDown(RedisClient client, ClientResources resources) {
        shutDown(client);
        resources
                .shutdown(0, SHUTS_DOWN_WITHIN.toSeconds(), TimeUnit.SECONDS)
                .awaitUninterruptibly(2 * SHUTS_DOWN_WITHIN.toMillis());
    }

    /** Lettuce's own wait has no end, and a connection to a server that has died may never finish closing. */
    static void shutDown(AbstractRedisClient client) {
        Futures.isDoneWithin(client.shutdownAsync(), SHUTS_DOWN_WITHIN);
    }
}
