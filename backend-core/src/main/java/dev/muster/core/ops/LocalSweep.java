package dev.muster.core.ops;

import dev.muster.core.fleet.Certainty;
import dev.muster.core.model.Clock;
import dev.muster.core.model.Futures;
import dev.muster.core.model.Loop;
import dev.muster.core.repair.Sweep;
import dev.muster.core.repair.Tally;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A sweep that runs in this process. */
final class LocalSweep implements SweepRun {
    /** A segment's keys come and go while it is walked, so only its end proves that it is done. */
    private static final double NEARLY_DONE = 0.99;

    private final Sweep sweep;
    private final boolean apply;
    private final Clock clock;
    private final Instant startedAt;
    private final CompletableFuture<SweepReport> finished;

    LocalSweep(Sources sources, Certainty certainty, Loop loop, SweepPlan plan, boolean apply) {
        this.apply = apply;
        clock = loop.clock();
        startedAt = clock.now();
        sweep = new Sweep(
                new Sweep.Order(apply, plan.segments(), plan.intensity().keysPerSecond()),
                sources.repairs(),
                sources.registry(),
                certainty,
                loop);
        finished = sources.deployment()
                .get()
                .thenCompose(checked -> sweep.run())
                .handle((ended, failure) -> {
                    Tally.Counts counts = sweep.counts();
                    String problem = failure == null ? counts.problem() : Futures.message(failure);
                    SweepReport.Phase end = problem == null ? SweepReport.Phase.DONE : SweepReport.Phase.INCOMPLETE;
                    return report(counts, sweep.isAborted() ? SweepReport.Phase.ABORTED : end, clock.now(), problem);
                });
    }

    @Override
    public SweepReport report() {
        Tally.Counts counts = sweep.counts();
        return finished.getNow(report(
                counts,
                sweep.isPaused() ? SweepReport.Phase.PAUSED : SweepReport.Phase.RUNNING,
                null,
                counts.problem()));
    }

    @Override
    public CompletableFuture<SweepReport> finished() {
        return finished;
    }

    @Override
    public void pause() {
        sweep.pause();
    }

    @Override
    public void resume() {
        sweep.resume();
    }

    @Override
    public void abort() {
        sweep.abort();
    }

    private SweepReport report(
            Tally.Counts counts, SweepReport.Phase phase, @Nullable Instant endedAt, @Nullable String problem) {
        List<SweepReport.Segment> segments = counts.parts().stream()
                .map(part -> new SweepReport.Segment(
                        part.segment(),
                        part.done() ? 1 : Math.min(NEARLY_DONE, (double) part.walked() / Math.max(1, part.keys())),
                        part.checked(),
                        part.problem()))
                .toList();
        long checked = segments.stream().mapToLong(SweepReport.Segment::checked).sum();
        return new SweepReport(
                apply,
                phase,
                startedAt,
                endedAt,
                checked,
                counts.repaired(),
                counts.findings(),
                counts.samples(),
                counts.online(),
                counts.away(),
                segments,
                problem);
    }
}
