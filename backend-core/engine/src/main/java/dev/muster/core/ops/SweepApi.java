package dev.muster.core.ops;

import static dev.muster.core.auth.Role.SUPPORT;

import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepReport;
import java.util.concurrent.CompletableFuture;

/** Sweeps over HTTP. A sweep outlasts a request, so the caller starts one and then asks how far it has come. */
public interface SweepApi {
    @OpsEndpoint(at = "GET /v1/ops/sweeps", role = SUPPORT, summary = "List the stored sweeps")
    CompletableFuture<SweepRequest.Listing> list();

    @OpsEndpoint(
            at = "POST /v1/ops/sweeps",
            role = SUPPORT,
            summary = "Start a sweep; only an operator may apply or store one")
    CompletableFuture<SweepReport> start(SweepRequest sweep);

    @OpsEndpoint(at = "GET /v1/ops/sweeps/{run}", role = SUPPORT, summary = "See how far a sweep has come")
    CompletableFuture<SweepReport> report(@Param("run") String run);

    @OpsEndpoint(
            at = "PATCH /v1/ops/sweeps/{run}",
            role = SUPPORT,
            summary = "Pause, resume or abort a sweep, or change its intensity")
    CompletableFuture<Void> change(@Param("run") String run, SweepChange change);
}
