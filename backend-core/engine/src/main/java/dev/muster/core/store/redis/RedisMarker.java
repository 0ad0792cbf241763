package dev.muster.core.store.redis;

import static java.time.Duration.ofMinutes;

import dev.muster.core.fleet.LossMarker;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import io.lettuce.core.SetArgs;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Keeps a counter on every shard. One that reads lower than this node last left it shows that the shard was emptied or
 * rolled back. A marker stays in its slot, so moving slots between healthy shards raises no alarm.
 */
final class RedisMarker implements LossMarker {
    private static final SetArgs KEEP = SetArgs.Builder.px(ofMinutes(10));

    private record Placed(int slot, String key, String primary, long count) {}

    private final ShardedRedis redis;
    private final Topology topology;
    private final NodeId node;
    private List<Placed> placed = List.of();
    private long count;

    RedisMarker(ShardedRedis redis, Topology topology, NodeId node) {
        this.redis = redis;
        this.topology = topology;
        this.node = node;
    }

    @Override
    public synchronized CompletableFuture<Boolean> intact() {
        long next = ++count;
        List<Topology.Server> primaries = topology.primaries();
        Set<String> addresses = primaries.stream().map(Topology.Server::address).collect(Collectors.toSet());
        boolean samePrimaries = placed.stream().allMatch(marker -> addresses.contains(marker.primary()));
        List<Placed> markers = primaries.stream().map(this::markerOn).toList();
        return Futures.each(
                        markers,
                        marker -> redis.call(commands -> commands.setGet(marker.key(), Long.toString(next), KEEP))
                                .thenApply(before -> (before == null ? 0 : Long.parseLong(before)) >= marker.count()))
                .thenApply(held -> {
                    remember(markers, next);
                    return samePrimaries && !held.contains(false);
                });
    }

    private Placed markerOn(Topology.Server primary) {
        return placed.stream()
                .filter(marker -> primary.slots().get(marker.slot()))
                .map(marker -> new Placed(marker.slot(), marker.key(), primary.address(), marker.count()))
                .findFirst()
                .orElseGet(() -> {
                    int slot = primary.slots().nextSetBit(0);
                    return new Placed(slot, redis.keys().marker(node, slot), primary.address(), 0);
                });
    }

    private synchronized void remember(List<Placed> markers, long written) {
        placed = markers.stream()
                .map(marker -> new Placed(marker.slot(), marker.key(), marker.primary(), written))
                .toList();
    }
}
