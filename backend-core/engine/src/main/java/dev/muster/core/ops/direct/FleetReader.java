package dev.muster.core.ops.direct;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.ReportStore;
import dev.muster.core.loop.Hedge;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.NodeId;
import dev.muster.core.ops.FleetView;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Answers the questions that screens ask over and over: from a large fleet's {@link FleetSummary}, or else from the reports. */
record FleetReader(ReportStore store, Loop loop) {
    private static final Duration PATIENCE = ofMillis(250);

    CompletableFuture<FleetView> view(boolean brief) {
        return read(
                summary ->
                        brief || summary.brief().omitted() == null ? completedFuture(summary.brief()) : whole(summary),
                reports -> reports.thenApplyAsync(FleetReports::view, loop.background()));
    }

    /** {@code fromReports} is given the failure too, if the registry cannot be read. */
    <T> CompletableFuture<T> read(
            Function<FleetSummary, CompletableFuture<T>> fromSummary,
            Function<CompletableFuture<FleetReports>, CompletableFuture<T>> fromReports) {
        CompletableFuture<Map<NodeId, String>> inRegistry = store.registry().reports();
        return inRegistry
                .handle((texts, failure) -> failure == null && texts.isEmpty())
                .thenCompose(mayBeLarge -> mayBeLarge ? summary() : completedFuture(Optional.<FleetSummary>empty()))
                .thenCompose(summary -> summary.map(fromSummary)
                        .orElseGet(() -> fromReports.apply(FleetReports.read(store, inRegistry, loop.background()))));
    }

    private CompletableFuture<FleetView> whole(FleetSummary summary) {
        return OpsStores.unlessUnavailable(store.board().get(FleetSummary.SLOTS.get(0), FleetSummary.NODES))
                .thenComposeAsync(
                        answer -> answer.flatMap(found -> found)
                                .map(text -> completedFuture(summary.brief()
                                        .withAll(Json.read(text, FleetSummary.Nodes.class)
                                                .nodes())))
                                .orElseGet(() -> FleetReports.read(store, loop.background())
                                        .thenApply(FleetReports::view)),
                        loop.background());
    }

    /** Asks for any one copy, and for the one half the slots away if that is slow. */
    private CompletableFuture<Optional<FleetSummary>> summary() {
        int copies = FleetSummary.SLOTS.size();
        int first = loop.random().nextInt(copies);
        AtomicReference<Optional<String>> found = new AtomicReference<>(Optional.empty());
        IntFunction<CompletableFuture<Void>> ask = copy -> store.board()
                .get(FleetSummary.SLOTS.get(copy), FleetSummary.NAME)
                .thenAccept(found::set);
        return Hedge.of(loop, PATIENCE, ask.apply(first), () -> ask.apply((first + copies / 2) % copies))
                .handleAsync(
                        (read, failure) -> requireNonNull(found.get()).map(text -> Json.read(text, FleetSummary.class)),
                        loop.background());
    }
}
