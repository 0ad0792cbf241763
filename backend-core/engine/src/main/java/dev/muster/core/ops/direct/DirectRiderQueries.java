package dev.muster.core.ops.direct;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.MemberList;
import dev.muster.core.geo.Hexes;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.RiderQueries;
import dev.muster.core.riders.ActiveTimeLedger;
import dev.muster.core.riders.DateRange;
import dev.muster.core.riders.NearestSearch;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderLane;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Reads riders straight from the stores, by the live store's clock and in the zone that the nodes report. */
record DirectRiderQueries(OpsStores opsStores) implements RiderQueries {
    private static final int PAGE = 200;
    /**
     * A cell with too few riders to show is merged into its parent, up to this many times. After that its riders are
     * left out.
     */
    private static final int MAX_MERGES = 2;

    @Override
    public CompletableFuture<OnlineRiders> online() {
        return now().thenCompose(now -> Futures.each(opsStores.lanes().all(), lane -> lane.summary(now, LISTED / 4))
                .thenApply(lanes -> new OnlineRiders(
                        now,
                        lanes.stream().mapToLong(RiderLane.Summary::online).sum(),
                        lanes.stream().mapToLong(RiderLane.Summary::unsaved).sum(),
                        !lanes.stream().allMatch(RiderLane.Summary::whole),
                        lanes.stream()
                                .flatMap(lane -> lane.latest().stream())
                                .sorted(Comparator.comparing(Ping::at).reversed())
                                .limit(LISTED)
                                .map(ping -> new OnlineRider(ping.rider(), ping.at(), ping.onlineUntil()))
                                .toList())));
    }

    @Override
    public CompletableFuture<NearRiders> nearest(Position from) {
        return now().thenCompose(now -> NearestSearch.find(opsStores.lanes(), from, NEAREST, NEAREST_METERS, now))
                .thenApply(found -> new NearRiders(found.riders().stream()
                        .map(near -> new NearRider(
                                near.rider(),
                                near.meters(),
                                new Position(near.latitude(), near.longitude()),
                                near.lastPingAt()))
                        .toList()));
    }

    @Override
    public CompletableFuture<Hexagons> hexagons(int resolution) {
        return opsStores
                .ifSameDeployment(() -> Futures.each(opsStores.lanes().all(), RiderLane::counts))
                .thenApply(lanes -> {
                    List<Map.Entry<Long, Long>> left = lanes.stream()
                            .flatMap(counts -> counts.entrySet().stream())
                            .toList();
                    List<Hexagon> drawn = new ArrayList<>();
                    for (int level = resolution; level >= Math.max(0, resolution - MAX_MERGES); level--) {
                        Map<Long, Long> cells = new HashMap<>();
                        for (Map.Entry<Long, Long> cell : left) {
                            cells.merge(Hexes.parent(cell.getKey(), level), cell.getValue(), Long::sum);
                        }
                        boolean diffuse = level < resolution;
                        cells.forEach((cell, riders) -> {
                            if (riders >= Heatmap.MIN_USERS) {
                                drawn.add(new Hexagon(Hexes.name(cell), riders, diffuse, Hexes.outline(cell)));
                            }
                        });
                        left = cells.entrySet().stream()
                                .filter(cell -> cell.getValue() < Heatmap.MIN_USERS)
                                .toList();
                    }
                    drawn.sort(
                            Comparator.comparingLong(Hexagon::riders).reversed().thenComparing(Hexagon::cell));
                    return new Hexagons(drawn);
                });
    }

    @Override
    public CompletableFuture<Timesheet> timesheet(UserId rider, @Nullable LocalDate from, @Nullable LocalDate to) {
        return inTheZone(
                from,
                to,
                (ledger, dates) -> days(ledger, rider, dates)
                        .thenCombine(
                                hasPinged(ledger, rider),
                                (days, pinged) ->
                                        new Timesheet(dates.from(), dates.to(), ledger.zone(), days, null, pinged)));
    }

    @Override
    public CompletableFuture<Timesheet> timesheets(
            @Nullable LocalDate from, @Nullable LocalDate to, @Nullable UserId after) {
        return inTheZone(
                from,
                to,
                (ledger, dates) -> ledger.store()
                        .riders(after, PAGE)
                        .thenCompose(page -> Futures.each(page, latest -> days(ledger, latest.rider(), dates))
                                .thenApply(each -> new Timesheet(
                                        dates.from(),
                                        dates.to(),
                                        ledger.zone(),
                                        each.stream()
                                                .flatMap(List::stream)
                                                .filter(day -> day.seconds() > 0)
                                                .toList(),
                                        page.size() < PAGE
                                                ? null
                                                : page.get(PAGE - 1).rider(),
                                        null))));
    }

    /** A rider's first ping is in their lane before it is saved. */
    private CompletableFuture<Boolean> hasPinged(ActiveTimeLedger ledger, UserId rider) {
        return ledger.store()
                .latest(rider)
                .thenCompose(saved -> saved.isPresent()
                        ? completedFuture(true)
                        : opsStores.lanes().of(rider).read(rider).thenApply(Optional::isPresent));
    }

    private CompletableFuture<Timesheet> inTheZone(
            @Nullable LocalDate from,
            @Nullable LocalDate to,
            BiFunction<ActiveTimeLedger, DateRange, CompletableFuture<Timesheet>> read) {
        return opsStores
                .ifSameDeployment(() -> FleetReports.readSettings(opsStores.reports()))
                .thenCompose(fleet -> {
                    ZoneId zone = fleet.terms().orElse(opsStores.settings()).zone();
                    return read.apply(
                            new ActiveTimeLedger(opsStores.requireDurable().riders(), zone),
                            DateRange.of(
                                    from,
                                    to,
                                    LocalDate.ofInstant(fleet.memberList().at(), zone)));
                });
    }

    private static CompletableFuture<List<Day>> days(ActiveTimeLedger ledger, UserId rider, DateRange dates) {
        return ledger.read(rider, dates)
                .thenApply(time -> time.days().stream()
                        .map(day -> new Day(rider, day.date(), day.seconds()))
                        .toList());
    }

    private CompletableFuture<Instant> now() {
        return opsStores.ifSameDeployment(opsStores.registry()::memberList).thenApply(MemberList::at);
    }
}
