package dev.muster.core.store.redis;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.LossMarker;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Unavailable;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a counter in a slot of every shard. One that reads lower than this node last left it shows that the shard was
 * emptied or rolled back. A failover or a restart may lose only writes that are newer than the counter, so the server's
 * {@code run_id} is compared too, whenever a check has failed or a connection has been remade.
 */
final class RedisMarker implements LossMarker {
    private static final SetArgs KEEP = SetArgs.Builder.px(ofMinutes(10));

    /**
     * A marker, as of its last check that succeeded.
     *
     * @param runId empty if the server does not give one
     * @param reconnects the store's count of them when {@code runId} was read; -1 once a check has failed
     */
    private record Placed(String primary, String runId, long reconnects, long count) {}

    private final ShardedRedis redis;
    private final Topology topology;
    private final ServerLinks<StatefulRedisConnection<String, String>> links;
    private final LongSupplier reconnects;
    private final NodeId node;
    private final int loop;
    private final Map<Integer, Placed> bySlot = new ConcurrentHashMap<>();
    private final AtomicLong count = new AtomicLong();

    RedisMarker(
            ShardedRedis redis,
            Topology topology,
            ServerLinks<StatefulRedisConnection<String, String>> links,
            LongSupplier reconnects,
            NodeId node,
            int loop) {
        this.redis = redis;
        this.topology = topology;
        this.links = links;
        this.reconnects = reconnects;
        this.node = node;
        this.loop = loop;
    }

    @Override
    public CompletableFuture<Boolean> intact(int slot, boolean renew) {
        Placed before = bySlot.get(slot);
        String key = redis.keys().marker(node, loop, slot);
        CompletableFuture<Boolean> unchanged = renew || before == null
                ? completedFuture(false)
                : redis.probe(key, (commands, name) -> commands.get(name))
                        .thenApply(found -> number(found) >= before.count() && isSameConnection(slot, before));
        return unchanged
                .thenCompose(same -> same ? completedFuture(true) : write(slot, key, before))
                .whenComplete((intact, failure) -> {
                    if (failure != null) {
                        bySlot.computeIfPresent(
                                slot, (any, last) -> new Placed(last.primary(), last.runId(), -1, last.count()));
                    }
                });
    }

    private CompletableFuture<Boolean> write(int slot, String key, @Nullable Placed before) {
        long next = count.incrementAndGet();
        return redis.probe(key, (commands, name) -> commands.setGet(name, Long.toString(next), KEEP))
                .thenCompose(found -> {
                    long reconnectsNow = reconnects.getAsLong();
                    Topology.Server owner = topology.ownerOf(slot)
                            .orElseThrow(() -> new Unavailable("No Redis server owns slot " + slot + "."));
                    boolean held = before == null || number(found) >= before.count();
                    if (!held) {
                        // The marker is written again already, so this is how the loss outlasts a failure below.
                        bySlot.put(slot, new Placed(owner.address(), "lost", -1, next));
                    }
                    boolean known = before != null && isSameConnection(slot, before);
                    return (known ? completedFuture(requireNonNull(before).runId()) : runIdOf(owner))
                            .thenApply(runId -> {
                                Placed now = new Placed(owner.address(), runId, reconnectsNow, next);
                                bySlot.put(slot, now);
                                return held && (known || before == null || isSameServer(before, now));
                            });
                });
    }

    private boolean isSameConnection(int slot, Placed marker) {
        return marker.reconnects() == reconnects.getAsLong()
                && topology.ownerOf(slot)
                        .filter(owner -> owner.address().equals(marker.primary()))
                        .isPresent();
    }

    /** If the slot has another owner while the old one is still a primary, it was moved, and nothing was lost. */
    private boolean isSameServer(Placed before, Placed now) {
        return before.primary().equals(now.primary())
                ? !now.runId().isEmpty() && now.runId().equals(before.runId())
                : topology.primaries().stream()
                        .anyMatch(server -> server.address().equals(before.primary()));
    }

    private CompletableFuture<String> runIdOf(Topology.Server server) {
        return links.send(
                server,
                link -> link.async().info("server").handle((text, failure) -> {
                    if (failure != null && !RedisErrors.is(failure, "")) {
                        throw new CompletionException(failure);
                    }
                    return failure == null ? InfoReply.parse(text).runId() : "";
                }));
    }

    private static long number(@Nullable String text) {
        return text == null ? 0 : Long.parseLong(text);
    }
}
