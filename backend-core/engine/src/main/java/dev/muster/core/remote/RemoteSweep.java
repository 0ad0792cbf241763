package dev.muster.core.remote;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.ops.SweepApi;
import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A sweep that runs on a node. This polls the node for its progress. */
final class RemoteSweep implements SweepRun {
    private static final Logger LOG = LoggerFactory.getLogger(RemoteSweep.class);
    private static final Executor SOON = CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS);

    private final SweepApi api;
    private final CompletableFuture<SweepReport> started;
    private final CompletableFuture<SweepReport> finished;
    private volatile SweepReport report;

    RemoteSweep(SweepApi api, SweepPlan plan, boolean apply, CompletableFuture<SweepReport> started) {
        this.api = api;
        report = SweepReport.planned(apply, plan, Author.here(""), Instant.now());
        this.started = started;
        finished = started.thenCompose(this::follow);
    }

    @Override
    public SweepReport report() {
        return report;
    }

    @Override
    public CompletableFuture<SweepReport> finished() {
        return finished;
    }

    @Override
    public void change(SweepChange change) {
        Futures.when(
                started.thenCompose(run -> api.change(run.id(), change)),
                changed -> {},
                failure -> LOG.warn("The sweep was not changed: {}", Futures.message(failure)));
    }

    private CompletableFuture<SweepReport> follow(SweepReport latest) {
        report = latest;
        return latest.isOver()
                ? completedFuture(latest)
                : Futures.done()
                        .thenComposeAsync(waited -> api.report(latest.id()), SOON)
                        .thenCompose(this::follow);
    }
}
