package dev.muster.core.bench;

import static java.util.Objects.requireNonNull;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Closer;
import dev.muster.core.node.Settings;
import dev.muster.core.riders.NearestSearch;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.riders.RiderLanes;
import dev.muster.core.riders.RiderSettings;
import dev.muster.core.sim.Population;
import dev.muster.core.store.memory.MemoryStore;
import dev.muster.core.store.redis.RedisOptions;
import dev.muster.core.store.redis.RedisStore;
import io.lettuce.core.GeoArgs;
import io.lettuce.core.GeoSearch;
import io.lettuce.core.GeoValue;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times the same searches for riders in one city on the memory store, the Redis store and Redis's own {@code GEOSEARCH}.
 * {@code GEOSEARCH} sorts everything within its radius, so it is used as a careful caller would: it starts small, and
 * doubles
 * the radius until it has enough riders.
 */
public record NearestBench(int riders, int rounds, Consumer<String> progress) {
    private static final Position CENTRE = new Position(51.507, -0.128);
    private static final double SPREAD_METERS = 7_000;
    private static final int LOADED_AT_ONCE = 4_000;
    private static final int WARM_UP_SEARCHES = 10_000;
    private static final int SEARCHES_IN_A_ROUND = 500;
    private static final int FIRST_RADIUS_METERS = 100;
    private static final String KEY = "riders";

    /**
     * Each time is the mean of a round, in microseconds, and each ratio is to {@code GEOSEARCH} in the same round.
     *
     * @param floorMicros one plain command to each lane, all sent together: the least that a search of the lanes can take
     * @param disagreements searches in which the two stores did not give the same riders
     * @param peerDisagreements searches in which the widening {@code GEOSEARCH} differed from a single search of the
     *     whole radius
     */
    public record Result(
            int riders,
            MedianRange memoryMicros,
            MedianRange redisMicros,
            MedianRange geosearchMicros,
            MedianRange floorMicros,
            MedianRange memoryRatio,
            MedianRange redisRatio,
            long disagreements,
            long peerDisagreements) {}

    private record Round(double memory, double redis, double geosearch, double floor) {}

    /** Blocks. */
    public Result run() {
        try (Closer parts = new Closer()) {
            LocalRedis server = parts.add(LocalRedis.single());
            RiderLanes redis =
                    parts.add(RedisStore.connect(RedisOptions.at(server.uri()))).lanes();
            RiderLanes memory = new MemoryStore(Clock.system()).lanes();
            return server.on(server.ports().get(0), commands -> measure(memory, redis, commands));
        }
    }

    private Result measure(RiderLanes memory, RiderLanes redis, RedisCommands<String, String> commands) {
        RandomGenerator random = new SplittableRandom(1);
        Supplier<Position> randomPosition = () -> Population.shifted(
                CENTRE, random.nextGaussian(0, SPREAD_METERS), random.nextGaussian(0, SPREAD_METERS));
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        progress.accept("Placing " + riders + " riders");
        addRiders(randomPosition, now, List.of(memory, redis), commands);

        BiFunction<RiderLanes, Position, NearestSearch.Result> search =
                (lanes, from) -> Futures.join(NearestSearch.find(
                        lanes,
                        NearestSearch.Query.anyRider(from, NearestSearch.USUAL_LIMIT, NearestSearch.USUAL_METERS),
                        now));
        long disagreements = Stream.generate(randomPosition)
                .limit(WARM_UP_SEARCHES)
                .filter(from -> !search.apply(memory, from).equals(search.apply(redis, from)))
                .count();
        Stream.generate(randomPosition).limit(WARM_UP_SEARCHES).forEach(from -> wideningGeosearch(commands, from));
        IntStream.range(0, WARM_UP_SEARCHES).forEach(any -> askEachLane(redis));
        long peerDisagreements = Stream.generate(randomPosition)
                .limit(SEARCHES_IN_A_ROUND)
                .filter(from -> !wideningGeosearch(commands, from)
                        .equals(geosearch(commands, from, NearestSearch.USUAL_METERS)))
                .count();
        List<Round> all = new ArrayList<>();
        while (all.size() < rounds) {
            progress.accept("Round " + (all.size() + 1) + " of " + rounds);
            List<Position> origins =
                    Stream.generate(randomPosition).limit(SEARCHES_IN_A_ROUND).toList();
            all.add(new Round(
                    micros(origins, from -> search.apply(memory, from)),
                    micros(origins, from -> search.apply(redis, from)),
                    micros(origins, from -> wideningGeosearch(commands, from)),
                    micros(origins, from -> askEachLane(redis))));
        }
        Function<Function<Round, Double>, MedianRange> summarize =
                figure -> MedianRange.of(all.stream().map(figure).toList());
        return new Result(
                riders,
                summarize.apply(Round::memory),
                summarize.apply(Round::redis),
                summarize.apply(Round::geosearch),
                summarize.apply(Round::floor),
                summarize.apply(round -> round.memory() / round.geosearch()),
                summarize.apply(round -> round.redis() / round.geosearch()),
                disagreements,
                peerDisagreements);
    }

    @SuppressWarnings("unchecked") // Lettuce takes an array of a generic type.
    private void addRiders(
            Supplier<Position> randomPosition,
            Instant now,
            List<RiderLanes> stores,
            RedisCommands<String, String> commands) {
        RiderSettings settings = Settings.defaults().riders();
        for (int first = 0; first < riders; first += LOADED_AT_ONCE) {
            List<Ping> pings = IntStream.range(first, Math.min(riders, first + LOADED_AT_ONCE))
                    .mapToObj(i -> Ping.online(new UserId("rider-" + i), now, randomPosition.get(), settings))
                    .toList();
            pings.stream()
                    .collect(Collectors.groupingBy(ping -> RiderLane.of(ping.rider())))
                    .forEach((lane, some) -> stores.forEach(
                            lanes -> Futures.join(lanes.all().get(lane).restore(some))));
            commands.geoadd(
                    KEY,
                    pings.stream()
                            .map(ping -> {
                                Position at = requireNonNull(ping.location()).position();
                                return GeoValue.just(
                                        at.longitude(),
                                        at.latitude(),
                                        ping.rider().value());
                            })
                            .toArray(GeoValue[]::new));
        }
        stores.forEach(lanes -> Futures.join(Futures.each(lanes.all(), RiderLane::markWhole)));
    }

    private static List<?> askEachLane(RiderLanes lanes) {
        return Futures.join(Futures.each(lanes.all(), lane -> lane.read(new UserId("nobody"))));
    }

    private static List<?> wideningGeosearch(RedisCommands<String, String> commands, Position from) {
        for (int meters = FIRST_RADIUS_METERS; meters < NearestSearch.USUAL_METERS; meters *= 2) {
            List<?> found = geosearch(commands, from, meters);
            if (found.size() == NearestSearch.USUAL_LIMIT) {
                return found;
            }
        }
        return geosearch(commands, from, NearestSearch.USUAL_METERS);
    }

    private static List<?> geosearch(RedisCommands<String, String> commands, Position from, int meters) {
        return commands.geosearch(
                KEY,
                GeoSearch.fromCoordinates(from.longitude(), from.latitude()),
                GeoSearch.byRadius(meters, GeoArgs.Unit.m),
                new GeoArgs().asc().withCount(NearestSearch.USUAL_LIMIT));
    }

    private static double micros(List<Position> origins, Function<Position, ?> search) {
        long start = System.nanoTime();
        List<?> answers = origins.stream().map(search).toList();
        return (System.nanoTime() - start) / 1e3 / answers.size();
    }
}
