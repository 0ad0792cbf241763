package dev.muster.core.nearby;

import static java.util.Objects.requireNonNull;

import dev.muster.core.bus.Post;
import dev.muster.core.bus.Topic;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.Routing;
import dev.muster.core.nearby.cells.Traffic;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Publishes fixes by their cell's policy. Under a cap it holds back a user's newest fix until their gap has passed. A
 * move to another cell is never held: a removal goes only to the cell that the store has, so that must be the cell in
 * which viewers have the user. It belongs to the node's loop.
 */
final class Publisher {
    /** The time after a capped publish. */
    private static final class Gap {
        final Duration cap;
        Loop.Timer end = Loop.Timer.NONE;

        @Nullable
        Move held;

        Gap(Duration cap) {
            this.cap = cap;
        }
    }

    private final Routing routing;
    private final Traffic traffic;
    private final Post post;
    private final Loop loop;
    private final Telemetry telemetry;
    private final Grid grid;
    private final Map<UserId, Gap> gaps = new HashMap<>();

    Publisher(Routing routing, Traffic traffic, Post post, Loop loop, Telemetry telemetry, Grid grid) {
        this.routing = routing;
        this.traffic = traffic;
        this.post = post;
        this.loop = loop;
        this.telemetry = telemetry;
        this.grid = grid;
    }

    Duration capAt(Position position) {
        return routing.policies().of(grid.cell(position)).policy().cap();
    }

    /** The fix lives for at least twice {@code cap}, so viewers never time it out while the next is held. */
    void publish(Move move, @Nullable Position before, Duration cap) {
        Position position = requireNonNull(move.position());
        traffic.count(Traffic.Flow.FIXES, grid.geohash(position), 1);
        Gap gap = gaps.get(move.user());
        if (gap != null
                && gap.cap.equals(cap)
                && before != null
                && grid.cell(before).equals(grid.cell(position))) {
            telemetry.count(Count.LOCATIONS_HELD);
            gap.held = gap.held == null || move.version() > gap.held.version() ? move : gap.held;
        } else {
            send(move, before, cap);
        }
    }

    private void send(Move move, @Nullable Position before, Duration cap) {
        Set<Topic<Move>> topics = Channels.of(move, before, grid, routing::toPublish);
        topics.forEach(topic -> post.send(topic, move));
        traffic.count(Traffic.Flow.PUBLISHES, grid.geohash(requireNonNull(move.position())), topics.size());
        Optional.ofNullable(gaps.remove(move.user())).ifPresent(last -> last.end.cancel());
        if (!cap.isZero()) {
            Gap gap = new Gap(cap);
            gaps.put(move.user(), gap);
            gap.end = loop.schedule(cap, () -> {
                gaps.remove(move.user());
                if (gap.held != null) {
                    send(gap.held, null, cap);
                }
            });
        }
    }
}
