package dev.muster.core.ops.direct;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.archive.Archive;
import dev.muster.core.geo.Box;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import dev.muster.core.nearby.heat.HeatStore;
import dev.muster.core.ops.HeatFrame;
import dev.muster.core.ops.HeatQueries;
import dev.muster.core.ops.TimeRange;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** Reads the heatmap's finest cells from the live store, and keeps its history in the archive. */
public record DirectHeat(OpsStores opsStores, Loop loop) implements HeatQueries {
    /** With a frame each minute, a range up to this long has no frames to pass over. */
    private static final Duration READ_WHOLE_UP_TO = Duration.ofMinutes(MAX_FRAMES);

    @Override
    public CompletableFuture<Cells> cells(Box area, int precision) {
        if (precision < HeatStore.PARENTS.precision() || precision > FINEST) {
            return failedFuture(Refusal.badInput("precision must be from 5 to 7. /v1/ops/fleet has larger cells."));
        } else if (!HeatQueries.isSmallEnough(area)) {
            return failedFuture(Refusal.badInput("bbox is too large: it may touch " + MAX_PARENTS
                    + " cells of 5 km, which is about 0.65° each way. /v1/ops/fleet has larger cells."));
        }
        return reader().thenCompose(reader -> reader.cells(area, precision));
    }

    @Override
    public CompletableFuture<Frames> history(TimeRange range) {
        return DirectMonitoring.fromArchive(opsStores, audit -> entries(audit.archive(), range))
                .thenApplyAsync(
                        entries -> new Frames(entries.stream()
                                .sorted(Comparator.comparing(Archive.Entry::at))
                                .map(entry -> entry.as(HeatFrame.class))
                                .toList()),
                        loop.background());
    }

    /** Adds the present to the history, unless there is no cell to show. */
    public CompletableFuture<Void> record(Instant at) {
        return reader().thenCompose(reader -> reader.frame(at))
                .thenCompose(frame -> frame.cells().isEmpty()
                        ? Futures.done()
                        : frame.saveTo(opsStores.requireDurable().audit().archive()));
    }

    private CompletableFuture<HeatReader> reader() {
        return opsStores.ifSameDeployment(() -> new FleetReader(opsStores.reports(), loop)
                .read(
                        summary -> opsStores
                                .registry()
                                .memberList()
                                .thenApply(members ->
                                        new HeatReader(opsStores.heat(), members, summary, loop.background())),
                        reports -> reports.thenApply(
                                fleet -> new HeatReader(opsStores.heat(), fleet, loop.background()))));
    }

    private static CompletableFuture<List<Archive.Entry>> entries(Archive archive, TimeRange range) {
        if (range.length().compareTo(READ_WHOLE_UP_TO) > 0) {
            return sample(archive, range);
        }
        return archive.read(Archive.Series.HEAT, range.from(), range.to(), MAX_FRAMES + 1)
                .thenCompose(all -> all.size() <= MAX_FRAMES ? completedFuture(all) : sample(archive, range));
    }

    /** The last frame of each step. Steps start at multiples of their length, so a range that moves keeps its frames. */
    private static CompletableFuture<List<Archive.Entry>> sample(Archive archive, TimeRange range) {
        long step = range.length().toSeconds() / (MAX_FRAMES - 1) + 1;
        List<Instant> starts = LongStream.rangeClosed(
                        range.from().getEpochSecond() / step, range.to().getEpochSecond() / step)
                .mapToObj(index -> Instant.ofEpochSecond(index * step))
                .toList();
        return Futures.each(
                        starts,
                        start -> archive.read(
                                Archive.Series.HEAT,
                                Collections.max(List.of(range.from(), start)),
                                Collections.min(List.of(
                                        range.to(), start.plusSeconds(step).minusMillis(1))),
                                1))
                .thenApply(steps -> steps.stream().flatMap(List::stream).toList());
    }
}
