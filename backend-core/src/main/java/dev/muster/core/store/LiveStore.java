package dev.muster.core.store;

import dev.muster.core.bus.Bus;
import dev.muster.core.fleet.Marker;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.Rosters;
import dev.muster.core.model.NodeId;
import dev.muster.core.nearby.PolicyStore;
import dev.muster.core.nearby.Positions;
import dev.muster.core.ops.ShardProbe;
import dev.muster.core.people.FenceMirror;
import dev.muster.core.presence.Leases;
import dev.muster.core.presence.Watchers;
import dev.muster.core.repair.Expiries;
import dev.muster.core.repair.Keyspace;
import dev.muster.core.riders.Lanes;

/**
 * State that is worth nothing a minute later: in memory, or in Redis. Opening one writes nothing. Its ports may be called
 * from any thread, never block, and fail with {@link Unavailable} within a few seconds when the store does not answer.
 */
public interface LiveStore extends AutoCloseable {
    /** For people, with no credentials in it: {@code memory} or {@code Redis Cluster at 10.0.0.1:6379}. */
    String description();

    Stamp stamp();

    Leases leases();

    Watchers watchers();

    Positions positions();

    PolicyStore policies();

    Lanes lanes();

    Registry registry();

    Rosters rosters();

    Keyspace keyspace();

    Expiries expiries();

    ShardProbe shards();

    FenceMirror fences();

    Marker marker(NodeId node);

    /** A bus with subscriptions of its own, which the caller closes. This may block while it connects. */
    Bus openBus();

    @Override
    void close();
}
