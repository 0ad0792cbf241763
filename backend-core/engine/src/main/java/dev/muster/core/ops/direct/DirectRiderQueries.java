package dev.muster.core.ops.direct;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.MemberList;
import dev.muster.core.geo.Hexes;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import dev.muster.core.ops.Heatmap;
import dev.muster.core.ops.RiderQueries;
import dev.muster.core.riders.ActiveTimeLedger;
import dev.muster.core.riders.AreaSearch;
import dev.muster.core.riders.DateRange;
import dev.muster.core.riders.NearestSearch;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.Rider;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.riders.Tags;
import dev.muster.core.zones.Zone;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
                .thenCompose(lanes -> listed(lanes.stream().flatMap(lane -> lane.latest().stream()))
                        .thenApply(latest -> new OnlineRiders(
                                now,
                                lanes.stream()
                                        .mapToLong(RiderLane.Summary::online)
                                        .sum(),
                                lanes.stream()
                                        .mapToLong(RiderLane.Summary::unsaved)
                                        .sum(),
                                !lanes.stream().allMatch(RiderLane.Summary::whole),
                                latest))));
    }

    @Override
    public CompletableFuture<MatchingRiders> matching(@Nullable String tags, @Nullable RiderStatus status) {
        Tags wanted = Tags.parse(tags);
        return now().thenCompose(now -> Futures.each(
                        opsStores.lanes().all(), lane -> lane.list(wanted, status, now, LISTED / 4))
                .thenCompose(lanes -> matching(
                        now,
                        lanes.stream().flatMap(lane -> lane.latest().stream()).toList(),
                        lanes.stream()
                                .anyMatch(
                                        lane -> lane.cutShort() || lane.latest().size() == LISTED / 4))));
    }

    @Override
    public CompletableFuture<MatchingRiders> inZone(
            ZoneName zone, @Nullable String tags, @Nullable RiderStatus status) {
        Tags wanted = Tags.parse(tags);
        return now().thenCompose(now -> zone(zone)
                .thenCompose(area -> new AreaSearch(opsStores.lanes(), now).in(area, wanted))
                .thenCompose(pings -> matching(
                        now,
                        pings.stream()
                                .filter(ping -> status == null || ping.status() == status)
                                .toList(),
                        false)));
    }

    @Override
    public CompletableFuture<RiderPage> page(UserId id) {
        return now().thenCompose(now ->
                        Rider.read(opsStores.lanes(), opsStores.requireDurable().riders(), id, now))
                .thenApply(rider -> new RiderPage(
                        id,
                        rider.status(),
                        rider.lastPingAt(),
                        rider.onlineUntil(),
                        rider.positionAt(),
                        rider.accuracy(),
                        requireNonNullElse(rider.tags(), List.of()),
                        requireNonNullElse(rider.dropped(), List.of())));
    }

    @Override
    public CompletableFuture<ShiftSheet> shifts(UserId rider, @Nullable LocalDate from, @Nullable LocalDate to) {
        return inTheZone(
                from,
                to,
                (ledger, dates) -> ledger.shifts(rider, dates)
                        .thenApply(all -> new ShiftSheet(dates.from(), dates.to(), ledger.zone(), all.shifts())));
    }

    @Override
    public CompletableFuture<NearRiders> nearest(Position from, @Nullable String tags, @Nullable ZoneName zone) {
        Tags wanted = Tags.parse(tags);
        return now().thenCompose(now -> {
                    Function<@Nullable Zone, CompletableFuture<NearestSearch.Result>> search =
                            area -> NearestSearch.find(
                                    opsStores.lanes(),
                                    new NearestSearch.Query(from, NEAREST, NEAREST_METERS, wanted, area, false),
                                    now);
                    return zone == null ? search.apply(null) : zone(zone).thenCompose(search);
                })
                .thenApply(found -> new NearRiders(found.riders().stream()
                        .map(near -> new NearRider(
                                near.rider(),
                                near.meters(),
                                new Position(near.latitude(), near.longitude()),
                                near.lastPingAt(),
                                near.positionAt(),
                                near.accuracy()))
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

    private CompletableFuture<MatchingRiders> matching(Instant now, List<Ping> pings, boolean more) {
        return listed(pings.stream())
                .thenApply(latest -> new MatchingRiders(now, latest, more || pings.size() > LISTED));
    }

    /** The newest, with their tags, which take one read of each lane. */
    private CompletableFuture<List<OnlineRider>> listed(Stream<Ping> pings) {
        Comparator<Ping> newestFirst = Comparator.comparing(Ping::at).reversed();
        List<Ping> newest = pings.sorted(newestFirst).limit(LISTED).toList();
        Map<UserId, Tags> tags = new ConcurrentHashMap<>();
        return Futures.each(
                        newest.stream()
                                .map(Ping::rider)
                                .collect(Collectors.groupingBy(RiderLane::of))
                                .values(),
                        riders -> opsStores
                                .lanes()
                                .of(riders.get(0))
                                .tags(riders)
                                .thenAccept(found -> IntStream.range(0, riders.size())
                                        .forEach(i -> tags.put(riders.get(i), found.get(i)))))
                .thenApply(read -> newest.stream()
                        .map(ping -> new OnlineRider(
                                ping.rider(),
                                ping.at(),
                                ping.onlineUntil(),
                                ping.status(),
                                ping.positionAt(),
                                ping.accuracy(),
                                requireNonNull(tags.get(ping.rider())).words()))
                        .toList());
    }

    private CompletableFuture<Zone> zone(ZoneName name) {
        return opsStores.requireDurable().zones().require(name);
    }

    private <T> CompletableFuture<T> inTheZone(
            @Nullable LocalDate from,
            @Nullable LocalDate to,
            BiFunction<ActiveTimeLedger, DateRange, CompletableFuture<T>> read) {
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
