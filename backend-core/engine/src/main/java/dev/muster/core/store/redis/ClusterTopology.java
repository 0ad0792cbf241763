package dev.muster.core.store.redis;

import static java.time.Duration.ofMillis;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.telemetry.FailureCounter;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * Follows a cluster through failovers and slot moves. Lettuce's refresh dials every server and asks each about all the
 * others, which a large cluster cannot afford on a timer. So this asks one server at a time, and refreshes when the answer
 * is news. Lettuce also refreshes at once when a command is redirected or a connection breaks.
 */
final class ClusterTopology implements Topology {
    static final String ADDRESS_MAP_ADVICE =
            "If the cluster announces addresses that this machine reaches under others, say so in redis.address-map.";

    private static final long ASK_EVERY_SECONDS = 1;

    /** An answer has a line for each server. So a check waits another period for each this many, and a refresh asks only some. */
    private static final int FEW_SERVERS = 16;

    private static final Duration REFRESH_AT_MOST_EVERY = ofMillis(300);

    /** The last answer, and the servers that were known then if it agreed with them. */
    private record Confirmed(String layout, List<Server> servers) {}

    private final RedisClusterClient client;
    private final StatefulRedisClusterConnection<String, String> connection;
    private final RedisURI seed;
    private final ScheduledFuture<?> checks;
    private final AtomicBoolean refreshing = new AtomicBoolean();
    private volatile Confirmed confirmed = new Confirmed("", List.of());
    private List<RedisClusterNode> described = List.of();
    private volatile List<Server> servers = List.of();
    private final AtomicInteger periods = new AtomicInteger();
    private Map<String, Server> serversById = Map.of();

    ClusterTopology(
            ClientResources resources,
            List<RedisURI> seeds,
            ClientOptions options,
            ScheduledExecutorService timers,
            FailureCounter failures) {
        seed = seeds.get(0);
        client = new Client(resources, seeds);
        client.setOptions(ClusterClientOptions.builder(options)
                .topologyRefreshOptions(ClusterTopologyRefreshOptions.builder()
                        .adaptiveRefreshTriggersTimeout(REFRESH_AT_MOST_EVERY)
                        .refreshTriggersReconnectAttempts(1)
                        .build())
                // A redirect may name a server that has only just joined.
                .validateClusterNodeMembership(false)
                .build());

        try {
            connection = client.connect(Utf8Codec.CODEC);
        } catch (RedisException e) {
            RedisStore.shutDown(client);
            throw e;
        }
        checks = timers.scheduleWithFixedDelay(
                () -> failures.watch(Futures.attempt(this::refreshIfChanged)),
                ASK_EVERY_SECONDS,
                ASK_EVERY_SECONDS,
                TimeUnit.SECONDS);
    }

    /** A primary that does not answer may have been replaced, so that is news too. */
    private CompletableFuture<Void> refreshIfChanged() {
        if (periods.incrementAndGet() % Math.max(1, servers().size() / FEW_SERVERS) != 0) {
            return Futures.done();
        }
        List<RedisClusterNode> known = List.copyOf(connection.getPartitions());
        List<RedisClusterNode> primaries =
                known.stream().filter(node -> !node.hasNoSlots()).toList();
        return primaries.isEmpty()
                ? refresh()
                : askAbout(primaries.get(ThreadLocalRandom.current().nextInt(primaries.size())))
                        .handle((told, failure) -> told == null || isNews(told, known))
                        .thenCompose(news -> news ? refresh() : Futures.done());
    }

    private CompletableFuture<String> askAbout(RedisClusterNode primary) {
        return connection
                .getConnectionAsync(primary.getUri().getHost(), primary.getUri().getPort())
                .thenCompose(server -> server.async().clusterNodes());
    }

    /** Lettuce may know a server under another address than it announces, so addresses are compared with the last answer. */
    @SuppressWarnings("ReferenceEquality") // The list is replaced at each refresh.
    private boolean isNews(String answer, List<RedisClusterNode> known) {
        Confirmed before = confirmed;
        String layout = layoutIn(answer);
        List<Server> now = servers();
        if (layout.equals(before.layout()) && now == before.servers()) {
            return false;
        }
        boolean agrees = roles(ClusterPartitionParser.parse(answer)).equals(roles(known));
        confirmed = new Confirmed(layout, agrees ? now : List.of());
        return !agrees || !(before.layout().isEmpty() || before.layout().equals(layout));
    }

    /** Each server's id, address, primary and slots. The rest of a line changes all the time, or depends on who is asked. */
    private static String layoutIn(String answer) {
        return answer.lines()
                .map(line -> line.split(" ", 9))
                .filter(fields -> fields.length >= 8)
                .map(fields -> String.join(
                        " ",
                        fields[0],
                        fields[1],
                        fields[3],
                        fields.length > 8 ? fields[8].split(" \\[", 2)[0] : ""))
                .sorted()
                .collect(Collectors.joining("\n"));
    }

    private static Set<List<Object>> roles(Collection<RedisClusterNode> nodes) {
        return nodes.stream()
                .filter(ClusterTopology::isMember)
                .map(node -> List.<Object>of(node.getNodeId(), String.valueOf(node.getSlaveOf()), slotsOf(node)))
                .collect(Collectors.toSet());
    }

    private static BitSet slotsOf(RedisClusterNode node) {
        BitSet slots = new BitSet();
        node.forEachSlot(slots::set);
        return slots;
    }

    private static boolean isMember(RedisClusterNode node) {
        return !node.is(RedisClusterNode.NodeFlag.NOADDR) && !node.is(RedisClusterNode.NodeFlag.HANDSHAKE);
    }

    private CompletableFuture<Void> refresh() {
        return refreshing.getAndSet(true)
                ? Futures.done()
                : Futures.attempt(() -> client.refreshPartitionsAsync().toCompletableFuture())
                        .whenComplete((done, failure) -> refreshing.set(false));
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
        Iterator<RedisClusterNode> latest = connection.getPartitions().iterator();
        if (latest.hasNext() && (described.isEmpty() || latest.next() != described.get(0))) {
            List<RedisClusterNode> nodes = List.copyOf(connection.getPartitions());
            described = nodes;
            serversById = nodes.stream()
                    .filter(ClusterTopology::isMember)
                    .collect(Collectors.toMap(
                            RedisClusterNode::getNodeId, node -> server(node, nodes), (first, same) -> first));
            servers = serversById.values().stream()
                    .sorted(Comparator.comparing(Server::address))
                    .toList();
        }
        return servers;
    }

    /** Lettuce keeps a table of slots, which spares a pass over the servers. */
    @Override
    public Optional<Server> ownerOf(int slot) {
        RedisClusterNode owner = connection.getPartitions().getMasterBySlot(slot);
        Server known = owner == null ? null : byId().get(owner.getNodeId());
        return known != null && known.slots().get(slot) ? Optional.of(known) : Topology.super.ownerOf(slot);
    }

    private synchronized Map<String, Server> byId() {
        servers();
        return serversById;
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
        String primary = all.stream()
                .filter(other -> other.getNodeId().equals(node.getSlaveOf()))
                .map(other -> Topology.address(other.getUri()))
                .findFirst()
                .orElse(null);
        RedisURI uri = RedisURI.builder(seed)
                .withHost(node.getUri().getHost())
                .withPort(node.getUri().getPort())
                .build();
        return new Server(Topology.address(uri), uri, primary, slotsOf(node));
    }

    @Override
    public void close() {
        checks.cancel(false);
        RedisStore.shutDown(client);
    }

    /** In a large cluster it refreshes from a few servers chosen by chance, and not from all. */
    private final class Client extends RedisClusterClient {
        Client(ClientResources resources, List<RedisURI> seeds) {
            super(resources, seeds);
        }

        @Override
        protected boolean useDynamicRefreshSources() {
            return servers.size() <= FEW_SERVERS;
        }

        @Override
        protected Iterable<RedisURI> getTopologyRefreshSource() {
            if (useDynamicRefreshSources()) {
                return super.getTopologyRefreshSource();
            }
            List<Server> shuffled = new ArrayList<>(servers);
            Collections.shuffle(shuffled);
            return shuffled.stream().limit(FEW_SERVERS / 2).map(Server::uri).toList();
        }
    }
}
