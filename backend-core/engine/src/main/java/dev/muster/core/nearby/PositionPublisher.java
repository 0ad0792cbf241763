package dev.muster.core.nearby;

import static java.util.Objects.requireNonNull;

import dev.muster.core.bus.Topic;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.CellTraffic;
import dev.muster.core.nearby.cells.LocalPolicies;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Publishes positions on the channels that their cell's policy gives. Under a cap, a user's newest position is held
 * back until the cap's time has passed. A move to another cell is never held: a later removal is published only in the
 * cell that the store has, so viewers must already know the user to be there.
 */
@LoopConfined
final class PositionPublisher {
    /** The wait that follows a publish under a cap. */
    private static final class Gap {
        final Duration cap;
        Loop.Timer end = Loop.Timer.NONE;

        @Nullable
        PositionUpdate held;

        Gap(Duration cap) {
            this.cap = cap;
        }
    }

    private final LocalPolicies localPolicies;
    private final CellTraffic traffic;
    private final TypedBus bus;
    private final NodeId self;
    private final Consumer<PositionUpdate> locally;
    private final Loop loop;
    private final Telemetry telemetry;
    private final Grid grid;
    private final Map<UserId, Gap> gaps = new HashMap<>();

    PositionPublisher(
            LocalPolicies localPolicies,
            CellTraffic traffic,
            TypedBus bus,
            NodeId self,
            Consumer<PositionUpdate> locally,
            Loop loop,
            Telemetry telemetry,
            Grid grid) {
        this.localPolicies = localPolicies;
        this.traffic = traffic;
        this.bus = bus;
        this.self = self;
        this.locally = locally;
        this.loop = loop;
        this.telemetry = telemetry;
        this.grid = grid;
    }

    Duration capAt(Position position) {
        return localPolicies.policies().of(grid.cell(position)).policy().cap();
    }

    /**
     * A position lives for at least twice {@code cap}, so it never expires for viewers while the next one is held back.
     */
    void publish(PositionUpdate update, @Nullable Position before, Duration cap) {
        Position position = requireNonNull(update.position());
        traffic.count(CellTraffic.Flow.FIXES, grid.geohash(position), 1);
        Gap gap = gaps.get(update.user());
        if (gap != null
                && gap.cap.equals(cap)
                && before != null
                && grid.cell(before).equals(grid.cell(position))) {
            telemetry.count(Count.LOCATIONS_HELD);
            gap.held = gap.held == null || update.version() > gap.held.version() ? update.heldBack() : gap.held;
        } else {
            send(update, before, cap);
        }
    }

    /** The user's own list depends on where they are, so each node that holds one of their devices is told at once. */
    void sendToOwnNodes(PositionUpdate update, Set<NodeId> holders) {
        for (NodeId holder : holders) {
            if (holder.equals(self)) {
                locally.accept(update);
                bus.tellOtherLoops(PositionChannels.inbox(self), update);
            } else {
                bus.send(PositionChannels.inbox(holder), update);
            }
        }
    }

    void sendHeld() {
        List.copyOf(gaps.values()).stream()
                .flatMap(gap -> Stream.ofNullable(gap.held))
                .forEach(held -> send(held, null, Duration.ZERO));
    }

    private void send(PositionUpdate update, @Nullable Position before, Duration cap) {
        Set<Topic<PositionUpdate>> topics = PositionChannels.of(update, before, grid, localPolicies::toPublish);
        topics.forEach(topic -> bus.send(topic, update));
        traffic.count(CellTraffic.Flow.PUBLISHES, grid.geohash(requireNonNull(update.position())), topics.size());
        Optional.ofNullable(gaps.remove(update.user())).ifPresent(last -> last.end.cancel());
        if (!cap.isZero()) {
            Gap gap = new Gap(cap);
            gaps.put(update.user(), gap);
            gap.end = loop.schedule(cap, () -> {
                gaps.remove(update.user());
                if (gap.held != null) {
                    send(gap.held, null, cap);
                }
            });
        }
    }
}
