package dev.muster.core.bench;

import static java.util.Objects.requireNonNull;

import dev.muster.core.geo.Distance;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import dev.muster.core.node.Closer;
import dev.muster.core.riders.IndexedPosition;
import dev.muster.core.riders.NearestSearch;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.riders.RiderLanes;
import dev.muster.core.riders.Tags;
import dev.muster.core.sim.Population;
import dev.muster.core.store.memory.MemoryStore;
import dev.muster.core.store.redis.RedisOptions;
import dev.muster.core.store.redis.RedisStore;
import dev.muster.core.text.Json;
import dev.muster.core.zones.Zone;
import dev.muster.core.zones.ZoneStore;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times searches that one rider in a thousand matches, against a search for any rider, on both live stores. */
public record FiltersBench(int riders, int rounds, Consumer<String> progress) {
    private static final Position CENTRE = new Position(51.507, -0.128);
    private static final double SPREAD_METERS = 7_000;
    private static final int RARE = 1_000;
    private static final int RADIUS_METERS = 50_000;
    private static final int SEARCHES_IN_A_ROUND = 200;
    private static final int WARM_UP_ROUNDS = 10;

    /** A square of this side at the city's centre holds about one rider in a thousand. */
    private static final double ZONE_METERS = 555;

    /** Each time is the mean of a round, in microseconds. {@code wrong} counts the searches that differed from brute force. */
    public record Result(String filter, long matching, MedianRange memoryMicros, MedianRange redisMicros, long wrong) {}

    private record Placed(Ping ping, Tags tags) {
        Position position() {
            return requireNonNull(ping.location()).position();
        }
    }

    /** Blocks. */
    public List<Result> run() {
        try (Closer parts = new Closer()) {
            List<RiderLanes> stores = List.of(
                    new MemoryStore(Clock.system()).lanes(),
                    parts.add(RedisStore.connect(RedisOptions.at(
                                    parts.add(LocalRedis.single()).uri())))
                            .lanes());
            Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
            List<Placed> all = place(stores, now, 0);
            List<Result> results = new ArrayList<>();
            for (String tags : List.of("", "van", "cold,large")) {
                results.add(
                        measure(tags.isEmpty() ? "none" : "tags=" + tags, Tags.parse(tags), null, all, stores, now));
            }
            results.add(measure("a small zone", Tags.NONE, square(), all, stores, now));
            results.add(measure("none, but the rest are busy", Tags.NONE, null, place(stores, now, 1), stores, now));
            return results;
        }
    }

    /** A few have the tag van. Half are cold and half large, and a few both. In the second turn, all but a few are busy. */
    private List<Placed> place(List<RiderLanes> stores, Instant now, int turn) {
        progress.accept("Placing " + riders + " riders");
        RandomGenerator random = new SplittableRandom(1);
        Instant until = now.plus(Duration.ofHours(1));
        List<Placed> all = IntStream.range(0, riders)
                .mapToObj(i -> new Placed(
                        new Ping(
                                new UserId("rider-" + i),
                                now.plusMillis(turn),
                                true,
                                IndexedPosition.at(somewhere(random)),
                                until,
                                until,
                                turn > 0 && i % RARE != 2,
                                null,
                                null,
                                List.of(),
                                null),
                        Tags.parse(
                                i % RARE == 0 ? "van" : i % RARE == 1 ? "cold,large" : i % 2 == 0 ? "cold" : "large")))
                .toList();
        for (List<Placed> batch : Futures.batches(all, 4_000)) {
            batch.stream()
                    .collect(Collectors.groupingBy(
                            each -> RiderLane.of(each.ping().rider())))
                    .forEach((number, some) -> {
                        for (RiderLanes lanes : stores) {
                            RiderLane lane = lanes.all().get(number);
                            Futures.join(
                                    lane.restore(some.stream().map(Placed::ping).toList()));
                            Futures.join(lane.setTags(some.stream()
                                    .map(each -> new Tags.OfRider(each.ping().rider(), each.tags(), 1))
                                    .toList()));
                        }
                    });
        }
        stores.forEach(lanes -> Futures.join(Futures.each(lanes.all(), RiderLane::markWhole)));
        return all;
    }

    private Result measure(
            String name, Tags tags, @Nullable Zone zone, List<Placed> all, List<RiderLanes> stores, Instant now) {
        progress.accept("Searching with the filter: " + name);
        RandomGenerator random = new SplittableRandom(2);
        Supplier<NearestSearch.Query> query = () ->
                new NearestSearch.Query(somewhere(random), NearestSearch.USUAL_LIMIT, RADIUS_METERS, tags, zone, false);
        List<Placed> matching = all.stream()
                .filter(each -> !each.ping().busy()
                        && each.tags().hasAll(tags)
                        && (zone == null || zone.contains(each.position())))
                .toList();
        long wrong = Stream.generate(query)
                .limit(20)
                .filter(asked -> !stores.stream()
                        .map(lanes -> search(lanes, asked, now))
                        .allMatch(bruteForce(matching, asked)::equals))
                .count();
        List<MedianRange> times = stores.stream()
                .map(lanes -> MedianRange.of(Stream.generate(() -> {
                            long start = System.nanoTime();
                            Stream.generate(query)
                                    .limit(SEARCHES_IN_A_ROUND)
                                    .forEach(asked -> search(lanes, asked, now));
                            return (System.nanoTime() - start) / 1e3 / SEARCHES_IN_A_ROUND;
                        })
                        .limit((long) WARM_UP_ROUNDS + rounds)
                        .toList()
                        .subList(WARM_UP_ROUNDS, WARM_UP_ROUNDS + rounds)))
                .toList();
        return new Result(name, matching.size(), times.get(0), times.get(1), wrong);
    }

    private static List<UserId> search(RiderLanes lanes, NearestSearch.Query query, Instant now) {
        return Futures.join(NearestSearch.find(lanes, query, now)).riders().stream()
                .map(NearestSearch.Found::rider)
                .toList();
    }

    private static List<UserId> bruteForce(List<Placed> matching, NearestSearch.Query query) {
        return matching.stream()
                .map(each -> Map.entry(each.ping().rider(), Distance.meters(query.from(), each.position())))
                .filter(each -> each.getValue() <= query.radius())
                .sorted(Map.Entry.comparingByValue())
                .limit(query.limit())
                .map(Map.Entry::getKey)
                .toList();
    }

    private static Position somewhere(RandomGenerator random) {
        return Population.shifted(CENTRE, random.nextGaussian(0, SPREAD_METERS), random.nextGaussian(0, SPREAD_METERS));
    }

    private static Zone square() {
        Position far = Population.shifted(CENTRE, ZONE_METERS, ZONE_METERS);
        List<Double> first = List.of(CENTRE.longitude(), CENTRE.latitude());
        List<List<Double>> ring = List.of(
                first,
                List.of(far.longitude(), CENTRE.latitude()),
                List.of(far.longitude(), far.latitude()),
                List.of(CENTRE.longitude(), far.latitude()),
                first);
        return Zone.of(new ZoneStore.Stored(
                new ZoneName("square"), 1, Json.write(Map.of("type", "Polygon", "coordinates", List.of(ring)))));
    }
}
