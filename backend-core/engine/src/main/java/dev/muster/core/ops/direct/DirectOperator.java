package dev.muster.core.ops.direct;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.erasure.FenceBook;
import dev.muster.core.fleet.Certainty;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Author;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.Forecast;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.PinOrder;
import dev.muster.core.ops.Receipt;
import dev.muster.core.ops.UserReport;
import dev.muster.core.repair.Examination;
import dev.muster.core.repair.Findings;
import dev.muster.core.repair.sweep.Sweep;
import dev.muster.core.repair.sweep.SweepChange;
import dev.muster.core.repair.sweep.SweepPlan;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.core.repair.sweep.SweepRun;
import dev.muster.core.repair.sweep.Sweeps;
import dev.muster.core.text.Spans;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes straight to the stores. Each action begins with a read that checks that they are still the same deployment's, so a
 * server that has frozen is sent no write to run when it thaws.
 *
 * @param sweeps null without the durable store, when a sweep is not stored
 */
public record DirectOperator(Sources sources, @Nullable Sweeps sweeps, Loop loop, Author by) implements Operator {
    private static final int MAX_NOTE = 200;

    @Override
    public SweepRun sweep(SweepPlan plan, boolean apply) {
        SweepReport planned = SweepReport.planned(apply, plan, by, loop.clock().now());
        CompletableFuture<Void> begun =
                audited((apply ? "Start a repairing sweep of " : "Start a dry run of ") + plan.scope(), Futures::done);
        return sweeps == null
                ? new Sweep(planned, sources.repairs(), sources.registry(), Certainty.ALWAYS, loop).startAfter(begun)
                : sweeps.start(planned, begun);
    }

    @Override
    public CompletableFuture<Void> steer(String sweep, SweepChange change) {
        return audited(change.words() + " sweep " + sweep, () -> {
            sources.requireDurable();
            return requireNonNull(sweeps).steer(sweep, change);
        });
    }

    @Override
    public CompletableFuture<UserReport> repair(UserId user) {
        return about(user)
                .audited(
                        "Repair " + name(user),
                        () -> sources.registry()
                                .roll()
                                .thenCompose(roll -> sources.repairs()
                                        .examine(user, Set.of(), roll)
                                        .thenApply(Examination::accountOrRefusal)
                                        .thenCompose(account ->
                                                Findings.in(account, roll).isEmpty()
                                                        ? Futures.done()
                                                        : sources.repairs().repair(account, roll))))
                .thenCompose(repaired -> report(user));
    }

    @Override
    public CompletableFuture<UserReport> disconnect(UserId user, DeviceId device) {
        return about(user)
                .audited("Disconnect a device of " + name(user), new Disconnection(sources, loop, user, device)::run)
                .thenCompose(ended -> report(user));
    }

    /** A token's {@code iat} is a whole second, so this ends in the next one, when a new token will be accepted. */
    @Override
    public CompletableFuture<Void> withdrawTokens(UserId user) {
        return about(user)
                .audited(
                        "Withdraw the tokens of " + name(user),
                        () -> sources.registry().roll().thenCompose(roll -> {
                            FenceBook fences = sources.requireDurable().fences();
                            return fences.write(fences.withdrawing(user, roll.at()))
                                    .thenCompose(written -> loop.call(() -> loop.after(Duration.between(
                                            roll.at(),
                                            roll.at()
                                                    .truncatedTo(ChronoUnit.SECONDS)
                                                    .plusSeconds(1)))));
                        }));
    }

    @Override
    public CompletableFuture<Receipt> erase(UserId user) {
        return deployment()
                .thenCompose(deployment -> new Erasure(sources, loop, user, by).run(deployment))
                .thenCompose(receipt -> about(user)
                        .record("Erase " + name(user) + (receipt.complete() ? ": done" : ": incomplete"))
                        .thenApply(recorded -> receipt));
    }

    @Override
    public CompletableFuture<Void> drain(String name, boolean evenIfLast) {
        return audited(
                "Drain " + name,
                () -> Fleet.read(sources.registry())
                        .thenCompose(fleet -> Futures.each(
                                        fleet.view().toDrain(name, evenIfLast),
                                        node -> sources.registry().wishDrain(new NodeId(name, node.incarnation())))
                                .thenRun(() -> {})));
    }

    @Override
    public CompletableFuture<Void> pin(String geohash, PinOrder order) {
        return onCell(
                geohash,
                cell -> "Pin the policy of cell " + cell + " to "
                        + order.policy().words() + ", for " + Spans.words(order.time()),
                (cells, cell) -> cells.pin(cell, order.policy(), order.time()));
    }

    @Override
    public CompletableFuture<Void> unpin(String geohash) {
        return onCell(
                geohash,
                cell -> "Unpin the policy of cell " + cell,
                (cells, cell) -> cells.pin(cell, CellPolicy.USUAL, Duration.ZERO));
    }

    @Override
    public CompletableFuture<Void> saveForecast(String geohash, Forecast.Crowd crowd) {
        return onCell(
                geohash, cell -> "Save a forecast for cell " + cell, (cells, cell) -> cells.saveForecast(cell, crowd));
    }

    @Override
    public CompletableFuture<Void> note(String what) {
        return what.isBlank() || what.length() > MAX_NOTE
                ? failedFuture(Refusal.badInput("what has 1 to " + MAX_NOTE + " characters."))
                : sources.checked(() -> record(what));
    }

    private CompletableFuture<Void> onCell(
            String geohash, UnaryOperator<String> what, BiFunction<Cells, String, CompletableFuture<Void>> action) {
        Cells cells = new Cells(sources);
        return cells.name(geohash).thenCompose(cell -> audited(what.apply(cell), () -> action.apply(cells, cell)));
    }

    private CompletableFuture<Void> audited(String what, Supplier<CompletableFuture<Void>> action) {
        return sources.checked(() -> {
            CompletableFuture<Void> result = Futures.attempt(action);
            return result.handle((done, failure) -> failure == null
                            ? "done"
                            : Futures.cause(failure) instanceof Refusal ? "refused" : "outcome unknown")
                    .thenCompose(outcome -> record(what + ": " + outcome))
                    .thenCompose(recorded -> result);
        });
    }

    private CompletableFuture<Void> record(String text) {
        if (sources.durable() == null) {
            Audit.logInstead(by, text);
            return Futures.done();
        }
        return sources.durable().audit().record(by, text);
    }

    private CompletableFuture<DeploymentView> deployment() {
        return sources.deployment().get();
    }

    private DirectOperator about(UserId user) {
        return new DirectOperator(sources, sweeps, loop, by.without(user));
    }

    private String name(UserId user) {
        return sources.durable() == null ? "a user" : sources.durable().audit().name(user);
    }

    private CompletableFuture<UserReport> report(UserId user) {
        return new UserReports(sources, loop.clock()).of(user);
    }
}
