package dev.muster.core.fleet;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.NodeId;
import dev.muster.core.shard.Scheduler;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * What the features on one loop know of their node, the fleet and the live store's shards. Each loop has its own connections
 * to the store, so each checks the shards, queues its work and remembers its removals by itself.
 */
@LoopConfined
public final class LoopContext {
    private final NodeId self;
    private final Duration fleetLease;
    private final Clock clock;
    private final ShardMap shards;
    private final Loop loop;
    private final StoreMonitor monitor;
    private final Scheduler scheduler;
    private final RecentRemovals removals;
    private volatile MemberList memberList;

    /** {@code isMain} is for the one loop that speaks for the node in its log and its gauges. */
    LoopContext(
            Member self,
            Clock clock,
            ShardMap shards,
            LossMarker marker,
            Loop loop,
            boolean isMain,
            Telemetry telemetry,
            Consumer<StoreIncident> onRecovered) {
        this.self = self.id();
        fleetLease = self.fleetLease();
        this.clock = clock;
        this.shards = shards;
        this.loop = loop;
        scheduler = new Scheduler(shards, loop, telemetry);
        removals = new RecentRemovals(shards, loop.clock(), telemetry);
        monitor =
                new StoreMonitor(shards, marker, loop, isMain, telemetry, fleetLease, self.suspectAfter(), incident -> {
                    onRecovered.accept(incident);
                    if (incident.lostWrites()) {
                        removals.repeatOn(incident.shard());
                    }
                });
        memberList = MemberList.empty(clock.now());
    }

    public NodeId self() {
        return self;
    }

    public Duration fleetLease() {
        return fleetLease;
    }

    /** The live store's clock. */
    public Clock clock() {
        return clock;
    }

    public ShardMap shards() {
        return shards;
    }

    public StoreMonitor store() {
        return monitor;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public RecentRemovals removals() {
        return removals;
    }

    /** As of the last beat that was answered. It may be read from any thread. */
    public MemberList memberList() {
        return memberList;
    }

    /** Until the node has joined, its {@link #clock} is only the machine's own, and must not be used for timestamps. */
    public boolean hasJoined() {
        return !memberList.isEmpty();
    }

    Loop loop() {
        return loop;
    }

    void setMemberList(MemberList latest) {
        memberList = latest;
    }
}
