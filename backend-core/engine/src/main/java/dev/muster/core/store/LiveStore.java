package dev.muster.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.bus.Bus;
import dev.muster.core.erasure.LiveFenceStore;
import dev.muster.core.events.DebtStore;
import dev.muster.core.fleet.Board;
import dev.muster.core.fleet.LossMarker;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.ReportStore;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.StoreError;
import dev.muster.core.model.Unavailable;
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
import io.netty.channel.EventLoopGroup;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Fast-changing state that the nodes can rebuild: in memory, or in Redis. Opening a store writes nothing. Its ports may
 * be called from any thread, never block, and fail with {@link Unavailable} within a few seconds when the store does
 * not answer.
 */
public interface LiveStore extends AutoCloseable {
    /** For people, with no credentials in it: {@code memory} or {@code Redis Cluster at 10.0.0.1:6379}. */
    String description();

    Stamp stamp();

    /** Whether what it holds is gone when this process ends. */
    default boolean endsWithTheProcess() {
        return false;
    }

    /** Tells the store which deployment it must belong to, for when it has no stamp of its own yet. */
    default void expect(Deployment deployment) {}

    /**
     * Completes, with the reason, if the store's address starts to lead to another deployment. Nothing is sent to that
     * one.
     */
    default CompletableFuture<Refusal> replaced() {
        return new CompletableFuture<>();
    }

    /**
     * Returns any key that is named like one of Muster's user keys. It may scan the whole store, and only a shared
     * store has any.
     */
    default CompletableFuture<Optional<String>> anyUserKey() {
        return completedFuture(Optional.empty());
    }

    /** How often the store's own background work has failed, such as a ping or a renewed subscription. */
    default long upkeepFailures() {
        return 0;
    }

    /** How many operations it has failed with a {@link StoreError}. */
    default long errors() {
        return 0;
    }

    LeaseStore leases();

    /** The same leases, for a process whose changes must reach the receivers of events: it marks each new revision as unsent. */
    LeaseStore markingLeases();

    DebtStore debts();

    WatcherStore watchers();

    PositionStore positions();

    PolicyStore policies();

    HeatStore heat();

    RiderLanes lanes();

    Registry registry();

    Board board();

    default ReportStore reports() {
        return new ReportStore(registry(), board(), shardMap());
    }

    RosterStore rosters();

    Keyspace keyspace();

    ExpiryEvents expiries();

    ShardProbe shards();

    LiveFenceStore fences();

    ShardMap shardMap();

    LossMarker marker(NodeId node);

    /**
     * The same store for one more loop, with connections that this event loop serves, so that a call never changes threads.
     * It may block while it connects. Closing the result closes only those connections.
     *
     * @param number sets its {@link #marker} apart from those of the node's other loops
     * @return empty for a store that has no connections
     */
    default Optional<LiveStore> connectFrom(EventLoopGroup thread, int number) {
        return Optional.empty();
    }

    /** A bus with subscriptions of its own, which the caller closes. This may block while it connects. */
    Bus openBus();

    @Override
    void close();
}
