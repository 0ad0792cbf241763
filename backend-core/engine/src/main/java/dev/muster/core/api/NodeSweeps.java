package dev.muster.core.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.auth.Role;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Author;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.SweepApi;
import dev.muster.core.ops.SweepRequest;
import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The sweeps that callers have started on this node over HTTP. A dry run that is not stored is known only here. */
@LoopConfined
final class NodeSweeps {
    private static final int MAX_RUNNING = 2;
    private static final int MAX_KEPT = 20;

    /** Each kind has its own limit of runs, so that paused runs of one kind never block another kind. */
    private enum Kind {
        STORED("stored sweeps"),
        OPERATORS_DRY_RUN("operators' dry runs"),
        SUPPORTS_DRY_RUN("dry runs of the support role");

        private final String words;

        Kind(String words) {
            this.words = words;
        }
    }

    private record Started(SweepRun run, Kind kind) {}

    private final Inspector inspector;
    private final Function<Author, Operator> operators;
    private final Map<String, Started> started = new LinkedHashMap<>();

    NodeSweeps(Inspector inspector, Function<Author, Operator> operators) {
        this.inspector = inspector;
        this.operators = operators;
    }

    SweepApi forCaller(ApiRequest request) {
        return new SweepApi() {
            @Override
            public CompletableFuture<SweepRequest.Listing> list() {
                return inspector.sweeps().thenApply(SweepRequest.Listing::new);
            }

            @Override
            public CompletableFuture<SweepReport> start(SweepRequest sweep) {
                return startFor(request, sweep);
            }

            @Override
            public CompletableFuture<SweepReport> report(String run) {
                return reportOf(run);
            }

            @Override
            public CompletableFuture<Void> change(String run, SweepChange change) {
                return changeFor(request, run, change);
            }
        };
    }

    private CompletableFuture<SweepReport> startFor(ApiRequest request, SweepRequest wanted) {
        Kind kind = kindOf(wanted, request);
        checkRoomFor(kind);
        if (started.size() >= MAX_KEPT) {
            started.values().stream()
                    .filter(sweep -> sweep.run().finished().isDone())
                    .findFirst()
                    .ifPresent(started.values()::remove);
        }
        SweepRun run = kind == Kind.STORED
                ? operators.apply(request.author()).sweep(wanted.plan(), wanted.apply())
                : inspector.dryRun(wanted.plan(), request.author());
        started.put(run.report().id(), new Started(run, kind));
        return completedFuture(run.report());
    }

    private static Kind kindOf(SweepRequest wanted, ApiRequest request) {
        if (!wanted.apply() && request.staff().role() != Role.OPERATOR) {
            return Kind.SUPPORTS_DRY_RUN;
        }
        Access.OPERATOR.check(request.staff(), null);
        return wanted.apply() || wanted.stored() ? Kind.STORED : Kind.OPERATORS_DRY_RUN;
    }

    /** The refusal names the runs under way, since no endpoint lists the ones that are not stored. */
    private void checkRoomFor(Kind kind) {
        List<String> unfinished = started.values().stream()
                .filter(sweep -> sweep.kind() == kind && !sweep.run().finished().isDone())
                .map(sweep -> sweep.run().report())
                .map(run -> run.id() + " (" + run.phase().word() + ", by "
                        + run.by().name() + ")")
                .toList();
        if (unfinished.size() >= MAX_RUNNING) {
            throw new Refusal(
                    Refusal.Code.CONFLICT,
                    "This node has " + MAX_RUNNING + " " + kind.words + " under way already: "
                            + String.join(" and ", unfinished) + ". Wait for one to end, or abort it.");
        }
    }

    private CompletableFuture<Void> changeFor(ApiRequest request, String run, SweepChange change) {
        Started here = started.get(run);
        if (here == null || here.kind() != Kind.SUPPORTS_DRY_RUN) {
            Access.OPERATOR.check(request.staff(), null);
        }
        if (here == null || here.kind() == Kind.STORED) {
            return operators.apply(request.author()).changeSweep(run, change);
        }
        here.run().change(change);
        return Futures.done();
    }

    private CompletableFuture<SweepReport> reportOf(String id) {
        Started here = started.get(id);
        return here != null && !here.run().finished().isCompletedExceptionally()
                ? completedFuture(here.run().report())
                : inspector
                        .sweeps()
                        .thenApply(all -> all.stream()
                                .filter(run -> run.id().equals(id))
                                .findFirst()
                                .orElseThrow(() -> new Refusal(Refusal.Code.NOT_FOUND, "There is no such sweep.")));
    }
}
