package dev.muster.core.store.differential;

import static dev.muster.core.store.differential.Operation.arguments;
import static java.util.Objects.requireNonNull;

import dev.muster.core.geo.Box;
import dev.muster.core.geo.Distance;
import dev.muster.core.geo.Hexes;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.DropReason;
import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import dev.muster.core.riders.Crossings;
import dev.muster.core.riders.DroppedReport;
import dev.muster.core.riders.IndexedPosition;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.riders.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** Random operations on one lane of riders. A lane is told the time, so both stores get the same times. */
final class LaneOperations {
    private static final List<UserId> RIDERS = List.of(new UserId("bo"), new UserId("cy"), new UserId("d \"é\" {1}"));
    private static final List<Tags> TAGS =
            Stream.of("", "van", "cold", "van,cold", "van,é%").map(Tags::parse).toList();
    private static final int ALL = 100;

    private final Choices choose;

    LaneOperations(Choices choose) {
        this.choose = choose;
    }

    Operation next() {
        UserId rider = choose.among(RIDERS);
        Instant now = time();
        Instant tidiedAt = choose.oneIn(2) ? now : now.plus(RiderLane.KEPT);
        int most = 1 + choose.below(4);
        Tags wanted = choose.among(TAGS);
        RiderStatus status = choose.oneIn(2) ? null : choose.among(List.of(RiderStatus.ONLINE, RiderStatus.BUSY));
        return switch (choose.below(26)) {
            case 16, 17, 18 -> {
                Tags.OfRider tags = new Tags.OfRider(rider, wanted, choose.below(6));
                yield step("setTags", arguments(tags), on -> lane(on).setTags(List.of(tags)));
            }
            case 19 -> {
                Ping late = ping(rider);
                yield step("addLate", arguments(words(late), most), on -> lane(on).addLate(late, most));
            }
            case 20 ->
                step(
                        "removeOldest",
                        "",
                        on -> CompletableFuture.allOf(
                                lane(on).late(1)
                                        .thenCompose(
                                                late -> late.isEmpty() ? Futures.done() : lane(on).removeLate(late)),
                                lane(on).crossings(1)
                                        .thenCompose(sent ->
                                                sent.isEmpty() ? Futures.done() : lane(on).removeCrossings(sent))));
            case 21 -> {
                List<DroppedReport> reports = Stream.generate(() ->
                                new DroppedReport(Choices.PAST, choose.among(List.of(DropReason.values())), time()))
                        .limit(most)
                        .toList();
                yield step("addDrops", arguments(rider, reports), on -> lane(on).addDrops(rider, reports));
            }
            case 22 ->
                step("list", arguments(wanted, status, now, most), on -> lane(on).list(wanted, status, now, most));
            case 23, 24 -> search(now);
            case 0, 1 ->
                step(
                        "unsaved",
                        arguments(most),
                        on -> lane(on).unsaved(most).thenApply(entries -> {
                            on.unsavedRead = entries;
                            return entries;
                        }));
            case 2, 3 ->
                step(
                        "markPingsSaved",
                        "",
                        on -> on.unsavedRead.isEmpty() ? Futures.done() : lane(on).markSaved(on.unsavedRead));
            case 4 -> restore();
            case 5 -> step("markWhole", "", on -> lane(on).markWhole());
            case 6 -> step("tidy", arguments(tidiedAt), on -> lane(on).tidy(tidiedAt));
            case 7 -> step("summary", arguments(now, most - 1), on -> lane(on).summary(now, most - 1));
            // Only Redis keeps saved entries, for other readers, so the counts agree only after an erasure.
            case 8 ->
                step(
                        "eraseRider",
                        arguments(rider),
                        on -> lane(on).erase(rider).thenCompose(erased -> lane(on).entriesOf(rider)));
            case 9, 10, 11 -> search(now);
            default -> put(ping(rider));
        };
    }

    private Operation put(Ping ping) {
        int queueHolds = 2 + choose.below(5);
        Crossings crossings =
                choose.oneIn(2) ? null : new Crossings(ping.rider(), ping.at(), List.of(), List.of(new ZoneName("z")));
        if (choose.oneIn(4)) {
            Instant after = choose.oneIn(2) ? null : time();
            return step(
                    "putPing",
                    arguments(words(ping), "after " + after, queueHolds),
                    on -> lane(on).put(ping, after, queueHolds, crossings));
        }
        return step(
                "putPing",
                arguments(words(ping), "after the latest", queueHolds),
                on -> lane(on).read(ping.rider())
                        .thenCompose(latest ->
                                lane(on).put(ping, latest.map(Ping::at).orElse(null), queueHolds, crossings)));
    }

    private Operation restore() {
        List<Ping> pings = Stream.generate(() -> ping(choose.among(RIDERS)))
                .limit(1 + choose.below(3))
                .toList();
        return step(
                "restorePings",
                arguments(pings.stream().map(LaneOperations::words).toList()),
                on -> lane(on).restore(pings));
    }

    /** A lane may answer in any order and with further matches, so only the nearest are compared. */
    private Operation search(Instant now) {
        Position from = choose.position();
        int resolution = choose.among(IndexedPosition.RESOLUTIONS);
        RiderLane.Filter filter = new RiderLane.Filter(
                choose.oneIn(2) ? Tags.NONE : choose.among(TAGS),
                choose.oneIn(3) ? new Box(-180, -90, 180, choose.position().latitude()) : null,
                choose.oneIn(2));
        RiderLane.Search search = new RiderLane.Search(
                Hexes.around(Hexes.cell(from, resolution)),
                from,
                choose.among(List.of(1, 100, 1_000, 50_000)),
                1 + choose.below(2),
                now,
                filter);
        boolean byTags = !filter.tags().isEmpty() && choose.oneIn(2);
        Comparator<Ping> nearestFirst = Comparator.<Ping>comparingDouble(ping ->
                        Distance.meters(from, requireNonNull(ping.location()).position()))
                .thenComparing(Ping::rider);
        return step(
                "search",
                arguments(
                        from.latitude(),
                        from.longitude(),
                        resolution,
                        search.meters(),
                        search.limit(),
                        now,
                        filter,
                        byTags),
                on -> (byTags ? lane(on).searchByTags(search) : lane(on).search(search))
                        .thenApply(found -> found.map(pings -> pings.stream()
                                .sorted(nearestFirst)
                                .limit(search.limit())
                                .toList())));
    }

    private Ping ping(UserId rider) {
        Instant at = time();
        IndexedPosition location = IndexedPosition.at(choose.position());
        Instant until = at.plus(Duration.ofMinutes(1 + choose.below(5)));
        return choose.oneIn(5)
                ? Ping.offline(rider, at, choose.oneIn(2) ? null : location)
                : new Ping(
                        rider,
                        at,
                        true,
                        choose.oneIn(8) ? null : location,
                        until,
                        until,
                        choose.oneIn(4),
                        null,
                        null,
                        List.of(),
                        List.of(),
                        false);
    }

    private Instant time() {
        return Choices.PAST.plus(Duration.ofMinutes(choose.below(8)));
    }

    private static String words(Ping ping) {
        IndexedPosition location = ping.location();
        return ping.rider() + " at " + ping.at()
                + (ping.online() ? " " + ping.status().word() + " until " + ping.onlineUntil() : " offline")
                + (location == null ? "" : " at latitude " + location.position().latitude());
    }

    private static RiderLane lane(ComparedStore on) {
        return on.store().lanes().all().get(0);
    }

    private static Operation step(String name, String arguments, Function<ComparedStore, CompletableFuture<?>> call) {
        return new Operation(
                name,
                arguments,
                call,
                on -> Futures.all(Stream.of(
                                Futures.each(RIDERS, lane(on)::read),
                                lane(on).summary(Choices.PAST, ALL),
                                lane(on).unsaved(ALL),
                                lane(on).tags(RIDERS),
                                Futures.each(RIDERS, lane(on)::drops),
                                lane(on).late(ALL),
                                lane(on).crossings(ALL),
                                lane(on).counts())
                        .map(read -> read.<Object>thenApply(answer -> answer))
                        .toList()));
    }
}
