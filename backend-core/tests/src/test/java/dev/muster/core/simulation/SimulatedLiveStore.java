package dev.muster.core.simulation;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.bus.Bus;
import dev.muster.core.erasure.Fence;
import dev.muster.core.erasure.LiveFenceStore;
import dev.muster.core.events.DebtStore;
import dev.muster.core.fleet.Board;
import dev.muster.core.fleet.LossMarker;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.RosterId;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Page;
import dev.muster.core.model.Route;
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
import dev.muster.core.shard.CircuitBreaker;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.store.LiveStore;
import dev.muster.core.store.Stamp;
import dev.muster.core.store.memory.MemoryStore;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One process's view of the live store. Each call goes over a {@link SimulatedLink} to the shard that owns its key. */
final class SimulatedLiveStore implements LiveStore {
    private final World world;
    private final SimulatedProcess process;
    private final Map<SimulatedShard, SimulatedLink> links = new LinkedHashMap<>();
    private final ShardMap shardMap;

    SimulatedLiveStore(World world, SimulatedProcess process) {
        this.world = world;
        this.process = process;
        world.shards.forEach(shard -> links.put(shard, new SimulatedLink(world, process, shard)));
        shardMap = new SimulatedShardMap(
                world.shards.stream().map(shard -> shard.layout).toList(), new CircuitBreaker());
    }

    @Override
    public String description() {
        return "simulated shards";
    }

    @Override
    public Stamp stamp() {
        return remote(Stamp.class, MemoryStore::stamp);
    }

    @Override
    public LeaseStore leases() {
        return remote(LeaseStore.class, MemoryStore::leases);
    }

    @Override
    public LeaseStore markingLeases() {
        return remote(LeaseStore.class, MemoryStore::markingLeases);
    }

    @Override
    public DebtStore debts() {
        return remote(DebtStore.class, MemoryStore::debts, arguments -> "fleet");
    }

    @Override
    public WatcherStore watchers() {
        return remote(WatcherStore.class, MemoryStore::watchers);
    }

    @Override
    public PositionStore positions() {
        return remote(PositionStore.class, MemoryStore::positions);
    }

    @Override
    public PolicyStore policies() {
        return remote(PolicyStore.class, MemoryStore::policies);
    }

    @Override
    public HeatStore heat() {
        return remote(HeatStore.class, MemoryStore::heat);
    }

    @Override
    public RiderLanes lanes() {
        return RiderLanes.from(
                lane -> remote(RiderLane.class, store -> store.lanes().all().get(lane), arguments -> "riders-" + lane));
    }

    @Override
    public Registry registry() {
        return remote(Registry.class, MemoryStore::registry);
    }

    @Override
    public Board board() {
        return remote(Board.class, MemoryStore::board);
    }

    @Override
    @SuppressWarnings("unchecked") // A proxy is made from the raw interface.
    public RosterStore rosters() {
        return new RosterStore(
                remote(RosterStore.Entries.class, store -> store.rosters().connections()),
                remote(RosterStore.Entries.class, store -> store.rosters().watches()));
    }

    @Override
    public Keyspace keyspace() {
        Keyspace byUser = remote(Keyspace.class, MemoryStore::keyspace);
        return new Keyspace() {
            @Override
            public int slotOf(UserId user) {
                return world.storeOf(user.value()).keyspace().slotOf(user);
            }

            @Override
            public CompletableFuture<Long> keysOf(UserId user) {
                return byUser.keysOf(user);
            }

            @Override
            public CompletableFuture<Void> erase(UserId user) {
                return byUser.erase(user);
            }

            @Override
            public CompletableFuture<List<Segment>> segments() {
                return completedFuture(IntStream.range(0, world.shards.size())
                        .mapToObj(i -> new Segment(
                                Integer.toString(i),
                                0,
                                world.shards.get(i).layout.ranges()))
                        .toList());
            }

            @Override
            public CompletableFuture<WalkPage> walk(String segment, String cursor, int keys) {
                SimulatedShard shard = world.shards.get(Integer.parseInt(segment));
                return send(
                        shard,
                        () -> completedFuture(walkPartitions(shard.store().keyspace(), cursor, keys)));
            }

            @Override
            public CompletableFuture<Void> dropRoute(UserId user, DeviceId device, Route route) {
                return byUser.dropRoute(user, device, route);
            }

            @Override
            public CompletableFuture<Void> makeMortal(UserId user, DeviceId device, Duration time) {
                return byUser.makeMortal(user, device, time);
            }
        };
    }

    /** Sends no events, like a Redis whose expiry events are off. */
    @Override
    public ExpiryEvents expiries() {
        return listener -> {};
    }

    @Override
    public ShardProbe shards() {
        return () -> remote(ShardProbe.class, MemoryStore::shards).probe();
    }

    @Override
    public LiveFenceStore fences() {
        LiveFenceStore byUser = remote(LiveFenceStore.class, MemoryStore::fences);
        return new LiveFenceStore() {
            @Override
            public int slotOf(UserId user) {
                return keyspace().slotOf(user);
            }

            @Override
            public CompletableFuture<Void> set(String salt, Fence fence) {
                SimulatedShard shard = world.shardWith(fence.slot());
                return send(shard, () -> shard.apply(store -> store.fences().set(salt, fence)))
                        .thenRun(() -> {});
            }

            @Override
            public CompletableFuture<Boolean> isFenced(UserId user) {
                return byUser.isFenced(user);
            }
        };
    }

    @Override
    public ShardMap shardMap() {
        return shardMap;
    }

    @Override
    public LossMarker marker(NodeId node) {
        Map<Integer, Long> known = new HashMap<>();
        return (slot, renew) -> {
            SimulatedShard shard = world.shardWith(slot);
            return links.get(shard)
                    .<Long>send(() -> completedFuture(shard.losses()))
                    .thenApply(losses -> losses.equals(requireNonNullElse(known.put(slot, losses), losses)));
        };
    }

    @Override
    public Bus openBus() {
        return new SimulatedBus(world, process, this);
    }

    @Override
    public void close() {}

    /** Like the real store, it fails at once for a shard that the node knows to be away. */
    <T> CompletableFuture<T> send(SimulatedShard shard, Supplier<CompletableFuture<? extends T>> call) {
        return shardMap.breaker()
                .refusal(shard.layout::firstSlot)
                .<CompletableFuture<T>>map(CompletableFuture::failedFuture)
                .orElseGet(() -> links.get(shard).send(call));
    }

    /** A page is as many whole partitions as it takes to reach {@code keys}, and the cursor is the number of the next. */
    private static Keyspace.WalkPage walkPartitions(Keyspace shard, String cursor, int keys) {
        List<Keyspace.Segment> partitions = Futures.join(shard.segments());
        List<Keyspace.UserKey> found = new ArrayList<>();
        int next = cursor.equals(Page.START) ? 0 : Integer.parseInt(cursor);
        int walked = 0;
        while (next < partitions.size() && walked < keys) {
            Keyspace.WalkPage part =
                    Futures.join(shard.walk(partitions.get(next++).id(), Page.START, 1_000_000));
            found.addAll(part.page().items());
            walked += part.keysWalked();
        }
        return new Keyspace.WalkPage(
                new Page<>(found, next < partitions.size() ? Integer.toString(next) : null), walked);
    }

    private <P> P remote(Class<P> port, Function<MemoryStore, P> of) {
        return remote(port, of, arguments -> {
            Object first =
                    arguments == null || port == Registry.class || port == Stamp.class || port == PolicyStore.class
                            ? "fleet"
                            : arguments[0];
            return first instanceof LeaseStore.Claim claim ? claim.user() : first;
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The proxy hands the future to its caller.
    private <P> P remote(Class<P> port, Function<MemoryStore, P> of, Function<Object[], Object> hashTag) {
        return proxy(port, (method, arguments) -> {
            Object tag = hashTag.apply(arguments);
            SimulatedShard shard = tag instanceof RosterId roster
                    ? world.shardOf(roster)
                    : tag instanceof Integer slot ? world.shardWith(slot) : world.shardOf(tag);
            shard.addWork();
            return send(shard, () -> {
                CompletableFuture<?> result =
                        shard.apply(store -> invoke(method, world.interceptor.apply(port, of.apply(store)), arguments));
                world.storeListener.applied(method.getName(), arguments);
                return result;
            });
        });
    }

    /** Returns an implementation of the interface that passes every call to one function. */
    static <P> P proxy(Class<P> port, BiFunction<Method, Object[], Object> calls) {
        return port.cast(Proxy.newProxyInstance(
                port.getClassLoader(),
                new Class<?>[] {port},
                (self, method, arguments) ->
                        method.getName().equals("equals") ? self == arguments[0] : calls.apply(method, arguments)));
    }

    static CompletableFuture<?> invoke(Method method, Object port, Object[] arguments) {
        return (CompletableFuture<?>) call(method, port, arguments);
    }

    static Object call(Method method, Object port, Object[] arguments) {
        try {
            return method.invoke(port, arguments);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("A store failed in " + method.getName(), e);
        }
    }
}
