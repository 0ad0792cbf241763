package dev.muster.core.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.Futures;
import dev.muster.core.model.Json;
import dev.muster.core.ops.SweepOrder;
import dev.muster.core.ops.SweepReport;
import dev.muster.core.ops.SweepRun;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** A sweep that a node runs, followed by asking. */
final class RemoteSweep implements SweepRun {
    private static final Executor SOON = CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS);

    private final ApiClient api;
    private final CompletableFuture<String> path;
    private final CompletableFuture<SweepReport> finished;
    private volatile SweepReport report;

    RemoteSweep(ApiClient api, SweepOrder order) {
        this.api = api;
        report = new SweepReport(
                order.apply(),
                SweepReport.Phase.RUNNING,
                Instant.now(),
                null,
                0,
                0,
                Map.of(),
                Map.of(),
                0,
                0,
                List.of(),
                null);
        path = api.send("POST", "/v1/ops/sweeps", order)
                .thenApply(text -> "/v1/ops/sweeps/"
                        + Json.read(text, SweepOrder.Started.class).id());
        finished = path.thenCompose(this::follow);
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
    public void pause() {
        ask(SweepReport.Phase.PAUSED);
    }

    @Override
    public void resume() {
        ask(SweepReport.Phase.RUNNING);
    }

    @Override
    public void abort() {
        ask(SweepReport.Phase.ABORTED);
    }

    private CompletableFuture<SweepReport> follow(String run) {
        return api.get(run, SweepOrder.Started.class)
                .thenComposeAsync(
                        latest -> {
                            report = latest.report();
                            return report.endedAt() == null ? follow(run) : completedFuture(report);
                        },
                        SOON);
    }

    private void ask(SweepReport.Phase phase) {
        Futures.when(
                path.thenCompose(run -> api.send("PATCH", run, new SweepOrder.Change(phase))),
                changed -> {},
                showsInTheNextReport -> {});
    }
}
