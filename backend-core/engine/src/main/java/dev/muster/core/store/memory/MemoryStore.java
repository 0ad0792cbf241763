package dev.muster.core.store.memory;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.bus.Bus;
import dev.muster.core.erasure.Fence;
import dev.muster.core.erasure.LiveFenceStore;
import dev.muster.core.events.DebtStore;
import dev.muster.core.fleet.Board;
import dev.muster.core.fleet.LossMarker;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.PositionStore;
import dev.muster.core.nearby.cells.PolicyStore;
import dev.muster.core.nearby.heat.HeatStore;
import dev.muster.core.ops.direct.ShardProbe;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.WatcherStore;
import dev.muster.core.repair.ExpiryEvents;
import dev.muster.core.repair.Keyspace;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.riders.RiderLanes;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.store.LiveStore;
import dev.muster.core.store.Stamp;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Live state in this process. Several nodes may share one, as the demo's do. Every call is answered at once. */
public final class MemoryStore implements LiveStore {
    private final Partitions partitions;
    private final MemoryRegistry registry;
    private final ShardMap shardMap = new MemoryShardMap();
    private final MemoryRoster<RosterStore.ConnectedDevice> connections =
            new MemoryRoster<>(entry -> "c" + entry.connection());
    private final MemoryRoster<UserId> watches = new MemoryRoster<>(watched -> "u" + watched);
    private final MemoryPolicies policies = new MemoryPolicies();
    private final MemoryHeat heat;
    private final MemoryBoard board;
    private final MemoryDebts debts = new MemoryDebts();
    private final List<MemoryLane> lanes =
            Stream.generate(MemoryLane::new).limit(RiderLane.COUNT).toList();
    private final Broker broker = new Broker();
    private final AtomicReference<@Nullable Deployment> deployment = new AtomicReference<>();
    private final AtomicLong timesCleared = new AtomicLong();

    public MemoryStore(Clock clock) {
        partitions = new Partitions(clock);
        heat = new MemoryHeat(clock);
        board = new MemoryBoard(clock);
        registry = new MemoryRegistry(clock, partitions::tidy);
    }

    /** Loses everything but the subscriptions, as {@code FLUSHALL} does to Redis. */
    public void clear() {
        partitions.clear();
        registry.clear();
        connections.clear();
        watches.clear();
        policies.clear();
        heat.clear();
        board.clear();
        debts.clear();
        lanes.forEach(MemoryLane::clear);
        deployment.set(null);
        timesCleared.incrementAndGet();
    }

    /** Loses the users of one partition, as a shard with no replica would. */
    public void clearPartition(int number) {
        partitions.all().get(number).clear();
        timesCleared.incrementAndGet();
    }

    @Override
    public String description() {
        return "memory";
    }

    @Override
    public Stamp stamp() {
        return new Stamp() {
            @Override
            public CompletableFuture<Optional<Deployment>> read() {
                return completedFuture(Optional.ofNullable(deployment.get()));
            }

            @Override
            public CompletableFuture<Deployment> writeIfAbsent(Deployment wanted) {
                return completedFuture(requireNonNullElse(deployment.compareAndExchange(null, wanted), wanted));
            }
        };
    }

    @Override
    public LeaseStore leases() {
        return new MemoryLeases(partitions, false);
    }

    @Override
    public LeaseStore markingLeases() {
        return new MemoryLeases(partitions, true);
    }

    @Override
    public DebtStore debts() {
        return debts;
    }

    @Override
    public WatcherStore watchers() {
        return new WatcherStore() {
            @Override
            public CompletableFuture<Void> add(UserId watched, NodeId node) {
                return partitions.run(watched, (record, now) -> record.setWatching(node, true));
            }

            @Override
            public CompletableFuture<Void> remove(UserId watched, NodeId node) {
                return partitions.run(watched, (record, now) -> record.setWatching(node, false));
            }
        };
    }

    @Override
    public PositionStore positions() {
        return new MemoryPositions(partitions);
    }

    @Override
    public PolicyStore policies() {
        return policies;
    }

    @Override
    public HeatStore heat() {
        return heat;
    }

    @Override
    public boolean endsWithTheProcess() {
        return true;
    }

    @Override
    public RiderLanes lanes() {
        return RiderLanes.from(lanes::get);
    }

    @Override
    public Registry registry() {
        return registry;
    }

    @Override
    public RosterStore rosters() {
        return new RosterStore(connections, watches);
    }

    @Override
    public Keyspace keyspace() {
        return new MemoryKeyspace(partitions);
    }

    /** Sends no expiry events. They matter only when a node has died, and this store dies with its node. */
    @Override
    public ExpiryEvents expiries() {
        return listener -> {};
    }

    @Override
    public ShardProbe shards() {
        return () -> completedFuture(partitions.view());
    }

    @Override
    public LiveFenceStore fences() {
        return new LiveFenceStore() {
            @Override
            public int slotOf(UserId user) {
                return Partitions.slotOf(user);
            }

            @Override
            public CompletableFuture<Void> set(String salt, Fence fence) {
                partitions.setFence(salt, fence);
                return Futures.done();
            }

            @Override
            public CompletableFuture<Boolean> isFenced(UserId user) {
                return completedFuture(partitions.isFenced(user));
            }
        };
    }

    @Override
    public ShardMap shardMap() {
        return shardMap;
    }

    @Override
    public LossMarker marker(NodeId node) {
        AtomicLong seen = new AtomicLong(-1);
        return (slot, renew) -> {
            long now = timesCleared.get();
            long before = seen.getAndSet(now);
            return completedFuture(before == -1 || before == now);
        };
    }

    @Override
    public Board board() {
        return board;
    }

    @Override
    public Bus openBus() {
        return broker.open();
    }

    @Override
    public void close() {}
}
