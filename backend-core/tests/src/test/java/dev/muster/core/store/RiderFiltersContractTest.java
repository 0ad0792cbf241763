package dev.muster.core.store;

import static dev.muster.core.testing.Shapes.box;
import static dev.muster.core.testing.Shapes.parts;
import static dev.muster.core.testing.Shapes.polygon;
import static dev.muster.core.testing.Shapes.ring;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.geo.Distance;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Settings;
import dev.muster.core.riders.AreaSearch;
import dev.muster.core.riders.IndexedPosition;
import dev.muster.core.riders.NearestSearch;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.riders.Tags;
import dev.muster.core.testing.Shapes;
import dev.muster.core.zones.Zone;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Searches by tags and zones, against checking every rider. */
class RiderFiltersContractTest extends LiveContract {
    private static final int RIDERS = 4_000;

    private final Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    private final RandomGenerator random = new SplittableRandom(1);
    private final Map<UserId, Ping> pings = new TreeMap<>();
    private final Map<UserId, Tags> tags = new HashMap<>();

    /** The city lies on the antimeridian. Two of the zones cross it, and two do not. */
    @Test
    void filtersEqualBruteForce() {
        double north = -16.8;
        double east = 180;
        Supplier<Position> somewhere =
                () -> new Position(north + random.nextGaussian(0, 0.04), wrapped(east + random.nextGaussian(0, 0.06)));
        // Tags come before some pings and after others, and every rider then changes.
        for (int version = 0; version < 2; version++) {
            tagEverybody(version, 2 * version + 1);
            moveEverybody(somewhere, now.minusSeconds(2 - version));
            tagEverybody(1 - version, 2 * version + 2);
        }
        Futures.each(store.lanes().all(), RiderLane::markWhole).join();
        List<Zone> zones = Stream.of(
                        box(wrapped(east - 0.004), north, wrapped(east + 0.004), north + 0.004),
                        polygon(
                                ring(wrapped(east - 0.1), north - 0.1, wrapped(east + 0.1), north + 0.1),
                                ring(wrapped(east - 0.03), north - 0.03, wrapped(east + 0.03), north + 0.03)),
                        parts(
                                ring(east - 0.12, north + 0.05, east - 0.11, north + 0.07),
                                ring(east - 0.05, north - 0.06, east - 0.02, north - 0.05)),
                        box(east - 9, north - 9, east - 0.01, north + 9))
                .map(shape -> Shapes.zone("z", shape))
                .toList();

        int found = 0;
        for (int i = 0; i < 30; i++) {
            Tags wanted = Tags.parse(List.of("", "bike", "rare", "bike,cold", "rare,cold", "nobody")
                    .get(i % 6));
            Zone zone = i % 5 == 4 ? null : zones.get(i % 5);
            NearestSearch.Query query = new NearestSearch.Query(
                    somewhere.get(),
                    List.of(1, 10, 100).get(random.nextInt(3)),
                    List.of(2_000, 50_000).get(random.nextInt(2)),
                    wanted,
                    zone,
                    false);
            List<Ping> matching = pings.values().stream()
                    .filter(ping -> ping.isOnlineAt(now)
                            && ping.location() != null
                            && tags.get(ping.rider()).hasAll(wanted))
                    .filter(ping ->
                            zone == null || zone.contains(ping.location().position()))
                    .toList();
            ToDoubleFunction<Ping> meters =
                    ping -> Distance.meters(query.from(), ping.location().position());
            List<UserId> nearest = matching.stream()
                    .filter(ping -> !ping.busy() && meters.applyAsDouble(ping) <= query.radius())
                    .sorted(Comparator.comparingDouble(meters))
                    .limit(query.limit())
                    .map(Ping::rider)
                    .toList();

            assertThat(NearestSearch.find(store.lanes(), query, now).join().riders())
                    .map(NearestSearch.Found::rider)
                    .isEqualTo(nearest);
            if (zone != null) {
                assertThat(new AreaSearch(store.lanes(), now).in(zone, wanted).join())
                        .isEqualTo(matching);
            }
            found += nearest.isEmpty() ? 0 : 1;
        }
        assertThat(found).as("searches that found somebody").isGreaterThan(10);
    }

    @Test
    void rareTagsAreAnsweredFromTheirIndexAndCommonOnesAreLeftToTheCells() {
        RiderLane lane = store.lanes().all().get(0);
        Position here = new Position(1, 1);
        List<UserId> riders =
                IntStream.range(0, 300).mapToObj(i -> new UserId("r" + i)).toList();
        lane.restore(riders.stream()
                        .map(rider -> Ping.online(
                                rider, now, here, Settings.defaults().riders()))
                        .toList())
                .join();
        lane.setTags(IntStream.range(0, 300)
                        .mapToObj(i -> new Tags.OfRider(
                                riders.get(i),
                                Tags.parse(i == 7 ? "van,cold" : i % 2 == 0 ? "van" : "cold,plate-" + i),
                                1))
                        .toList())
                .join();
        lane.markWhole().join();
        Function<String, Optional<List<Ping>>> search = wanted -> lane.searchByTags(new RiderLane.Search(
                        List.of(), here, 10, 10, now, new RiderLane.Filter(Tags.parse(wanted), null, false)))
                .join();

        assertThat(search.apply("van,cold").orElseThrow()).map(Ping::rider).containsExactly(riders.get(7));
        assertThat(Stream.of("van", "cold").map(search)).containsOnly(Optional.empty());
        lane.tidy(now.plus(ofHours(1))).join();
        assertThat(search.apply("van")).as("once they have lapsed").contains(List.of());
    }

    private void tagEverybody(int parity, long version) {
        List<Tags.OfRider> all = IntStream.range(0, RIDERS)
                .filter(i -> i % 2 == parity)
                .mapToObj(i -> new Tags.OfRider(
                        new UserId("r" + i),
                        Tags.parse((random.nextInt(100) == 0 ? "rare" : random.nextInt(9) > 0 ? "bike" : "")
                                + (random.nextBoolean() ? ",cold" : "")),
                        version))
                .toList();
        all.forEach(each -> tags.put(each.rider(), each.tags()));
        all.stream()
                .collect(Collectors.groupingBy(each -> store.lanes().of(each.rider())))
                .forEach((lane, some) -> lane.setTags(some).join());
    }

    private void moveEverybody(Supplier<Position> somewhere, Instant at) {
        for (int i = 0; i < RIDERS; i++) {
            int kind = random.nextInt(10);
            Instant until = kind == 0 ? at : at.plusSeconds(900);
            UserId rider = new UserId("r" + i);
            pings.put(
                    rider,
                    new Ping(
                            rider,
                            at,
                            kind != 1,
                            kind == 2 ? null : IndexedPosition.at(somewhere.get()),
                            until,
                            until,
                            kind == 3,
                            null,
                            null,
                            List.of(),
                            List.of(),
                            false));
        }
        pings.values().stream()
                .collect(Collectors.groupingBy(ping -> RiderLane.of(ping.rider())))
                .forEach((lane, some) ->
                        store.lanes().all().get(lane).restore(some).join());
    }

    private static double wrapped(double longitude) {
        return Math.IEEEremainder(longitude, 360);
    }
}
