package dev.muster.core.remote;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import dev.muster.core.text.Json;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** A sweep that a node runs, followed by asking. */
final class RemoteSweep implements SweepRun {
    private static final Executor SOON = CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS);

    private final ApiClient api;
    private final CompletableFuture<SweepReport> started;
    private final CompletableFuture<SweepReport> finished;
    private volatile SweepReport report;

    RemoteSweep(ApiClient api, SweepPlan plan, boolean apply, CompletableFuture<String> firstReport) {
        this.api = api;
        report = SweepReport.planned(apply, plan, Author.here(""), Instant.now());
        started = firstReport.thenApply(text -> Json.read(text, SweepReport.class));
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
                started.thenCompose(run -> api.send("PATCH", path(run), change)),
                changed -> {},
                showsInTheNextReport -> {});
    }

    private CompletableFuture<SweepReport> follow(SweepReport latest) {
        report = latest;
        return latest.isOver()
                ? completedFuture(latest)
                : Futures.done()
                        .thenComposeAsync(waited -> api.get(path(latest), SweepReport.class), SOON)
                        .thenCompose(this::follow);
    }

    private static String path(SweepReport run) {
        return RemoteInspector.OPS + "sweeps/" + ApiClient.encode(run.id());
    }
}
