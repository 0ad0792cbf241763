package dev.muster.core.store.redis;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.muster.core.bus.Bus;
import dev.muster.core.erasure.LiveFenceStore;
import dev.muster.core.events.DebtStore;
import dev.muster.core.fleet.Board;
import dev.muster.core.fleet.LossMarker;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.PositionStore;
import dev.muster.core.nearby.cells.PolicyStore;
import dev.muster.core.nearby.heat.HeatStore;
import dev.muster.core.ops.direct.ShardProbe;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.WatcherStore;
import dev.muster.core.repair.ExpiryEvents;
import dev.muster.core.repair.Keyspace;
import dev.muster.core.riders.RiderLanes;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.store.HostPort;
import dev.muster.core.store.LiveStore;
import dev.muster.core.store.Stamp;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.StoreErrors;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.resource.ClientResources;
import io.netty.channel.EventLoopGroup;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One Redis or Valkey, the primary that sentinels name, or a cluster, found from any of its addresses. */
public final class RedisStore implements LiveStore {

    private static final Duration SHUTS_DOWN_WITHIN = ofSeconds(2);

    private final RedisOptions options;
    private final int loopNumber;
    private final RedisAddress address;
    private final ScheduledExecutorService timers =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("redis"));

    private final FailureCounter upkeep = new FailureCounter(BackgroundWork.REDIS_UPKEEP);
    private final RedisClient plain;
    private final String description;
    private final DeploymentCheck check;
    private final Connections connections;
    private final RedisClient direct;
    private final Topology topology;
    private final ShardMap shardMap;
    private final ShardedRedis redis;
    private final ServerLinks<StatefulRedisConnection<String, String>> links;
    private final ServerLinks<StatefulRedisConnection<String, String>> waiting;
    private final RedisExpiries expiries;

    /**
     * {@code plain} makes the connections that skip the deployment check: the first look at the server, and those to
     * sentinels.
     */
    private RedisStore(
            RedisOptions options, RedisClient plain, RedisThreads threads, @Nullable RedisStore first, int loopNumber) {
        this.options = options;
        this.loopNumber = loopNumber;
        this.plain = plain;
        address = options.parsed();
        Keys keys = new Keys(options.prefix());
        ServerDiscovery found = ServerDiscovery.of(plain, address, keys);
        description = (found.isCluster()
                        ? "Redis Cluster at "
                        : address.primaryName() == null ? "Redis at " : "Redis Sentinel at ")
                + address;
        check = new DeploymentCheck(keys, description, found.isCluster(), this::visit);
        if (first != null) {
            check.expectAs(first.check);
        }
        connections = new Connections(options, check, threads);
        direct = options.directClient(connections.resources());

        try {
            topology = follow(found, options);
        } catch (RuntimeException e) {
            timers.shutdownNow();
            shutDown(direct, connections.resources());
            throw found.isCluster() ? blameAnnounced(e, found, options) : e;
        }
        shardMap = new RedisShardMap(topology, keys, address.database());
        redis = new ShardedRedis(
                keys,
                topology,
                shardMap.breaker(),
                check,
                timers,
                first == null ? new StoreErrors() : first.redis.errors());
        links = new ServerLinks<>(server -> direct.connectAsync(Utf8Codec.CODEC, server.uri()));
        waiting = new ServerLinks<>(server -> direct.connectAsync(Utf8Codec.CODEC, server.uri()));
        expiries = new RedisExpiries(keys, topology, direct, timers, upkeep, address.database());
    }

    /** Blocks while it connects. */
    public static RedisStore connect(RedisOptions options) {
        return connect(options, null);
    }

    /** {@code thread} serves its connections, and must outlive it. If it is null, the store has threads of its own. */
    public static RedisStore connect(RedisOptions options, @Nullable EventLoopGroup thread) {
        return connect(options, new RedisThreads(thread, null), null, 0);
    }

    @Override
    public Optional<LiveStore> connectFrom(EventLoopGroup thread, int number) {
        return Optional.of(connectAgain(thread, number));
    }

    /** As {@link #connectFrom}. The result borrows this store's timer, so close it first. */
    public RedisStore connectAgain(EventLoopGroup thread, int number) {
        return connect(options, new RedisThreads(thread, connections.resources()), this, number);
    }

    private static RedisStore connect(
            RedisOptions options, RedisThreads threads, @Nullable RedisStore first, int loopNumber) {
        RedisAddress address = options.parsed();
        RedisClient plain = options.directClient(options.plainResources(threads));
        try {
            return new RedisStore(options, plain, threads, first, loopNumber);
        } catch (RuntimeException e) {
            shutDown(plain, plain.getResources());
            RuntimeException failure = RedisErrors.translate(e);
            String cannot = e instanceof RedisConnectionException ? "Cannot reach" : "Cannot use";
            throw failure instanceof Refusal
                    ? failure
                    : new Unavailable(cannot + " Redis at " + address + ". " + failure.getMessage(), e);
        }
    }

    private Topology follow(ServerDiscovery found, RedisOptions options) {
        if (found.isCluster()) {
            return new ClusterTopology(connections.resources(), address.uris(), options.client(), timers, upkeep);
        }
        RedisClient client = RedisClient.create(connections.resources());
        client.setOptions(options.client());

        return address.primaryName() == null
                ? new SingleTopology(
                        client, connections, address.uri(found.server()), found.isReplica(), timers, upkeep)
                : new SentinelTopology(client, new Sentinels(plain, address), address, found.server(), timers);
    }

    /** The seed has answered, so the fault is likely with the addresses that it gave. */
    private RuntimeException blameAnnounced(RuntimeException failure, ServerDiscovery found, RedisOptions options) {
        String unreachable = RedisCheck.ping(plain, options, found.announced()).stream()
                .filter(server -> server.problem() != null)
                .map(server -> "\n  " + server.server() + ": " + server.problem())
                .collect(joining());
        return unreachable.isEmpty()
                ? failure
                : new Unavailable(found.server() + " answers, but its cluster announces servers that cannot be reached:"
                        + unreachable + "\n" + ClusterTopology.ADDRESS_MAP_ADVICE);
    }

    private CompletableFuture<Void> visit(HostPort server) {
        return Handshake.open(direct, address.uri(server)).thenCompose(StatefulRedisConnection::closeAsync);
    }

    public Traffic traffic() {
        return connections.traffic();
    }

    @Override
    public String description() {
        return description;
    }

    @Override
    public void expect(Deployment deployment) {
        check.expect(deployment, DeploymentCheck.Source.TOLD);
    }

    @Override
    public CompletableFuture<Refusal> replaced() {
        return check.replaced();
    }

    @Override
    public CompletableFuture<Optional<String>> anyUserKey() {
        return new RedisKeyspace(redis, topology, links).anyUserKey();
    }

    @Override
    public long upkeepFailures() {
        return upkeep.total();
    }

    @Override
    public Stamp stamp() {
        return new RedisStamp(redis, check);
    }

    @Override
    public LeaseStore leases() {
        return new RedisLeases(redis, RedisLeases.UNMARKED);
    }

    @Override
    public LeaseStore markingLeases() {
        return new RedisLeases(redis, RedisLeases.MARKED);
    }

    @Override
    public DebtStore debts() {
        return new RedisDebts(redis);
    }

    @Override
    public WatcherStore watchers() {
        return new WatcherStore() {
            @Override
            public CompletableFuture<Void> add(UserId watched, NodeId node) {
                return redis.run(
                        redis.keys().watchers(watched), (commands, key) -> commands.sadd(key, node.toString()));
            }

            @Override
            public CompletableFuture<Void> remove(UserId watched, NodeId node) {
                return redis.run(
                        redis.keys().watchers(watched), (commands, key) -> commands.srem(key, node.toString()));
            }
        };
    }

    @Override
    public PositionStore positions() {
        return new RedisPositions(redis);
    }

    @Override
    public PolicyStore policies() {
        return new RedisPolicies(redis);
    }

    @Override
    public HeatStore heat() {
        return new RedisHeat(redis);
    }

    @Override
    public RiderLanes lanes() {
        return RiderLanes.from(
                lane -> new RedisLane(redis, topology, waiting, redis.keys().lane(lane)));
    }

    @Override
    public Registry registry() {
        return new RedisRegistry(redis);
    }

    @Override
    public Board board() {
        return new RedisBoard(redis);
    }

    @Override
    public RosterStore rosters() {
        return RedisRoster.store(redis);
    }

    @Override
    public Keyspace keyspace() {
        return new RedisKeyspace(redis, topology, links);
    }

    @Override
    public ExpiryEvents expiries() {
        return expiries;
    }

    @Override
    public ShardProbe shards() {
        return new RedisProbe(redis.keys(), topology, links, address.database(), traffic());
    }

    @Override
    public LiveFenceStore fences() {
        return new RedisFences(redis);
    }

    @Override
    public long errors() {
        return redis.errors().total();
    }

    @Override
    public ShardMap shardMap() {
        return shardMap;
    }

    @Override
    public LossMarker marker(NodeId node) {
        return new RedisMarker(redis, topology, links, connections::reconnects, node, loopNumber);
    }

    @Override
    public Bus openBus() {
        // No released node knows a prefix, so none can share a deployment that has one.
        Bus own = new RedisBus(redis, address.database(), topology, direct, timers, upkeep);
        return address.database() == 0 || !redis.keys().prefix().isEmpty()
                ? own
                : new UpgradingBus(
                        own, new RedisBus(redis, 0, topology, direct, timers, upkeep), registry(), timers, upkeep);
    }

    @Override
    public void close() {
        timers.shutdownNow();
        expiries.close();
        links.close();
        waiting.close();
        topology.close();
        shutDown(direct, connections.resources());
        shutDown(plain, plain.getResources());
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
