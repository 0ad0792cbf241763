package dev.muster.core.ops.direct;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.archive.Archive;
import dev.muster.core.nearby.PositionChannels;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.Peak;
import dev.muster.core.nearby.cells.Pin;
import dev.muster.core.nearby.cells.PinStore;
import dev.muster.core.nearby.cells.Policies;
import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Forecast;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.PolicyList;
import dev.muster.core.report.NodeReport;
import dev.muster.core.report.SharedSettings;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reports on one cell, and saves its forecasts. A geohash that is longer than a cell's name stands for the
 * cell that holds it.
 */
record CellOperations(OpsStores opsStores) {
    private static final int MAX_READ = 20_000;

    /** What the durable store has of a cell. */
    private record Archived(
            @Nullable Pin pin,
            @Nullable Pin nextPin,
            @Nullable Forecast forecast,
            List<Peak> peaks) {}

    CompletableFuture<CellReport> report(String geohash) {
        return FleetReports.read(opsStores.reports()).thenCompose(fleet -> {
            String cell = cell(fleet, geohash);
            return opsStores
                    .policies()
                    .read()
                    .thenCombine(
                            kept(cell, fleet.memberList().at()),
                            (policies, kept) -> report(fleet, cell, policies, kept));
        });
    }

    /** Returns the cell's name. */
    CompletableFuture<String> name(String geohash) {
        return FleetReports.readSettings(opsStores.reports()).thenApply(fleet -> cell(fleet, geohash));
    }

    /** {@code nodes} is null for as many as are alive. */
    CompletableFuture<Void> saveForecast(String cell, Forecast.Crowd crowd, @Nullable Long nodes) {
        return FleetReports.read(opsStores.reports())
                .thenCompose(fleet -> archive()
                        .put(
                                Archive.Series.FORECASTS,
                                Archive.Entry.of(
                                        fleet.memberList().at(),
                                        cell,
                                        new Forecast(
                                                cell,
                                                fleet.memberList().at(),
                                                crowd,
                                                nodes == null
                                                        ? ground(fleet, cell)
                                                        : ground(fleet, cell).withNodes(nodes)))));
    }

    private CellReport report(FleetReports fleet, String cell, Policies policies, Archived kept) {
        List<CellReport.Node> nodes = fleet.memberList().living().stream()
                .filter(fleet.reports()::containsKey)
                .map(node -> {
                    NodeReport report = requireNonNull(fleet.reports().get(node));
                    return new CellReport.Node(
                            node.name(), report.adopted(), report.cells().getOrDefault(cell, CellLoad.NONE));
                })
                .toList();
        CellLoad load = nodes.stream()
                .map(node -> requireNonNull(node.load()))
                .reduce(CellLoad.NONE, CellLoad::plus)
                .times(1);
        boolean shown = load.users() >= Heatmap.MIN_USERS;
        PolicyList.CellSummary line = PolicyList.CellSummary.of(cell, policies);
        return new CellReport(
                line,
                shown ? load : null,
                policies.version(),
                kept.pin(),
                kept.nextPin(),
                shown
                        ? nodes
                        : nodes.stream()
                                .map(node -> new CellReport.Node(node.name(), node.adopted(), null))
                                .toList(),
                shards(cell, line.policy().mode()),
                ground(fleet, cell),
                kept.forecast(),
                kept.peaks());
    }

    private List<String> shards(String cell, CellMode mode) {
        return mode == CellMode.DIRECT
                ? opsStores.shards().brokers()
                : PositionChannels.of(cell, mode).stream()
                        .flatMap(topic -> opsStores.shards().brokerOf(topic.channel()).stream())
                        .distinct()
                        .sorted()
                        .toList();
    }

    private Forecast.Setup ground(FleetReports fleet, String cell) {
        FleetView.Load load = fleet.view().load();
        return new Forecast.Setup(
                Math.max(1, fleet.memberList().living().size()),
                opsStores.shards().brokers().size(),
                terms(fleet),
                load == null ? null : Forecast.Existing.of(load, cell));
    }

    private CompletableFuture<Archived> kept(String cell, Instant now) {
        if (opsStores.durable() == null) {
            return completedFuture(new Archived(null, null, null, List.of()));
        }
        return new PinStore(archive())
                .read(now)
                .thenCompose(pins -> archive()
                        .latest(Archive.Series.FORECASTS, now, MAX_READ)
                        .thenCompose(saved -> {
                            Optional<Forecast> forecast = saved.stream()
                                    .filter(entry -> entry.id().equals(cell))
                                    .findFirst()
                                    .map(entry -> entry.as(Forecast.class));
                            return peaks(cell, forecast.map(Forecast::at).orElse(now.minus(Duration.ofDays(1))), now)
                                    .thenApply(peaks -> new Archived(
                                            pins.inForce().get(cell),
                                            pins.waiting().get(cell),
                                            forecast.orElse(null),
                                            peaks));
                        }));
    }

    private CompletableFuture<List<Peak>> peaks(String cell, Instant since, Instant now) {
        Comparator<Peak> busier = Comparator.comparingDouble(peak -> peak.load().fixes());
        return archive()
                .read(Archive.Series.PEAKS, since.truncatedTo(ChronoUnit.HOURS), now, MAX_READ)
                .thenApply(hours -> hours.stream()
                        .filter(entry -> entry.id().startsWith(cell + " "))
                        .map(entry -> entry.as(Peak.class))
                        .collect(Collectors.toMap(Peak::policy, peak -> peak, BinaryOperator.maxBy(busier)))
                        .values()
                        .stream()
                        .sorted(busier.reversed())
                        .toList());
    }

    private String cell(FleetReports fleet, String geohash) {
        return terms(fleet).grid().containing(geohash);
    }

    private SharedSettings terms(FleetReports fleet) {
        return fleet.terms().orElse(opsStores.settings());
    }

    private Archive archive() {
        return opsStores.requireDurable().audit().archive();
    }
}
