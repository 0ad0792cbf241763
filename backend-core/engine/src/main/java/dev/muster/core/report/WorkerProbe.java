package dev.muster.core.report;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.DrainProgress;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.Presence;
import dev.muster.core.rooms.RoomLoad;
import dev.muster.core.rooms.Rooms;
import dev.muster.core.threads.ChannelTraffic;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects, on one worker's loop, what the node's report needs of that worker. */
@LoopConfined
public final class WorkerProbe {
    private static final long RANKING_FRESH_NANOS = ofSeconds(2).toNanos();

    /** {@code leases} is null unless a census was asked for, and {@code drain} unless one has begun. */
    record Figures(
            LeaseCensus.@Nullable Copy leases,
            List<UserId> someUsers,
            List<Vitals.UserCount> mostWatched,
            Map<ThreadId, ChannelTraffic.Load> channels,
            Map<RoomName, RoomLoad> rooms,
            @Nullable DrainProgress drain) {
        static final Figures NONE = new Figures(null, List.of(), List.of(), Map.of(), Map.of(), null);

        Figures withoutLeases() {
            return new Figures(null, someUsers, mostWatched, channels, rooms, drain);
        }
    }

    private final Presence presence;
    private final ChannelTraffic channels;
    private final Rooms rooms;
    private final Supplier<Optional<DrainProgress>> drain;
    private final Loop loop;
    private List<Vitals.UserCount> mostWatched = List.of();
    private long rankAgainNanos;

    public WorkerProbe(
            Presence presence,
            ChannelTraffic channels,
            Rooms rooms,
            Supplier<Optional<DrainProgress>> drain,
            Loop loop) {
        this.presence = presence;
        this.channels = channels;
        this.rooms = rooms;
        this.drain = drain;
        this.loop = loop;
        rankAgainNanos = loop.clock().nanos();
    }

    /** It may be called from any thread. */
    CompletableFuture<Figures> read(boolean withLeases) {
        return loop.call(() -> {
            if (loop.clock().nanos() - rankAgainNanos >= 0) {
                rank();
            }
            return completedFuture(new Figures(
                    withLeases ? LeaseCensus.Copy.of(presence.leases()) : null,
                    presence.leases().stream()
                            .map(lease -> lease.claim().user())
                            .distinct()
                            .limit(VitalsWriter.SAMPLED)
                            .toList(),
                    mostWatched,
                    channels.busiest(),
                    rooms.busiest(),
                    drain.get().orElse(null)));
        });
    }

    private void rank() {
        Queue<Vitals.UserCount> top = new PriorityQueue<>(Comparator.comparingLong(Vitals.UserCount::count));
        int watched = presence.forEachWatched((user, watchers) -> {
            if (watchers > (top.size() < VitalsWriter.LISTED ? 0 : top.element().count())) {
                top.add(new Vitals.UserCount(user, watchers));
            }
            if (top.size() > VitalsWriter.LISTED) {
                top.remove();
            }
        });
        mostWatched = List.copyOf(top);
        rankAgainNanos = loop.clock().nanos() + Math.max(RANKING_FRESH_NANOS, Reporter.FRESH_NANOS_PER_ITEM * watched);
    }
}
