package dev.muster.core.store;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.core.geo.Distance;
import dev.muster.core.geo.Hexes;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.DropReason;
import dev.muster.core.model.Position;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import dev.muster.core.node.Settings;
import dev.muster.core.riders.Crossings;
import dev.muster.core.riders.DroppedReport;
import dev.muster.core.riders.IndexedPosition;
import dev.muster.core.riders.NearestSearch;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.riders.RiderSettings;
import dev.muster.core.riders.Tags;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RiderLaneContractTest extends LiveContract {
    private static final RiderSettings SETTINGS = Settings.defaults().riders();
    private static final Position HERE = new Position(38.7223, -9.1393);

    private final Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    private final Ping first = Ping.online(USER, now, HERE, SETTINGS);
    private final Ping second = Ping.offline(USER, now.plusSeconds(1), first.location());

    @Test
    void pingIsStoredOnlyOverTheOneThatWasRead() {
        assertThat(lane().put(first, null, 9, null).join()).isEqualTo(RiderLane.PingWrite.STORED);
        assertThat(lane().put(first, null, 9, null).join()).isEqualTo(RiderLane.PingWrite.OVERTAKEN);
        assertThat(lane().put(second, now.minusMillis(1), 9, null).join()).isEqualTo(RiderLane.PingWrite.OVERTAKEN);

        assertThat(lane().read(USER).join()).contains(first);
        assertThat(lane().unsaved(9).join()).map(RiderLane.Queued::ping).containsExactly(first);
        assertThat(lane().counts().join()).isEqualTo(Map.of(Hexes.cell(HERE, 7), 1L));
    }

    @Test
    void pingsOfTheSameTimeAreSeparateEntries() {
        Ping sameTime = Ping.offline(USER, now, first.location());
        lane().put(first, null, 9, null).join();
        lane().put(sameTime, now, 9, null).join();

        assertThat(lane().unsaved(9).join()).map(RiderLane.Queued::ping).containsExactly(first, sameTime);
    }

    @Test
    void queueKeepsAnEntryUntilItIsSavedAndRefusesWhenFull() {
        lane().put(first, null, 1, null).join();
        assertThat(lane().put(second, now, 1, null).join()).isEqualTo(RiderLane.PingWrite.QUEUE_FULL);
        List<RiderLane.Queued> taken = lane().unsaved(9).join();
        lane().put(second, now, 2, null).join();
        assertThat(lane().tidy(now.plus(ofDays(2))).join().summary().unsaved()).isEqualTo(2);
        assertThat(lane().unsaved(1).join()).isEqualTo(taken);

        lane().markSaved(taken).join();
        lane().markSaved(taken).join();

        assertThat(lane().unsaved(9).join()).map(RiderLane.Queued::ping).containsExactly(second);
        assertThat(lane().counts().join()).isEmpty();
    }

    @Test
    void riderLapsesAndADayLaterNothingIsLeft() {
        lane().put(first, null, 9, null).join();
        lane().markSaved(lane().unsaved(9).join()).join();

        assertThat(lane().summary(first.onlineUntil().minusMillis(1), 5).join())
                .isEqualTo(new RiderLane.Summary(false, 1, 0, List.of(first)));
        assertThat(lane().summary(first.onlineUntil(), 5).join())
                .isEqualTo(new RiderLane.Summary(false, 0, 0, List.of()));
        assertThat(lane().tidy(first.onlineUntil()).join().lapsed()).containsExactly(first);
        assertThat(lane().tidy(first.onlineUntil()).join().lapsed()).isEmpty();
        assertThat(lane().counts().join()).isEmpty();
        assertThat(lane().read(USER).join()).contains(first);
        lane().tidy(now.plus(ofHours(25))).join();
        assertThat(lane().entriesOf(USER).join()).isZero();
    }

    @Test
    void restoreNeverUndoesANewerPingAndErasureTakesTheQueueToo() {
        lane().put(second, null, 9, null).join();
        lane().restore(List.of(first)).join();
        assertThat(lane().read(USER).join()).contains(second);
        assertThat(lane().entriesOf(USER).join()).isEqualTo(2);

        lane().erase(USER).join();

        assertThat(lane().entriesOf(USER).join()).isZero();
        assertThat(lane().summary(now, 0).join().unsaved()).isZero();
    }

    @Test
    void onlyAShardWithAReplicaSaysThatItHasACopy() {
        lane().put(first, null, 9, null).join();

        await().until(() -> lane().replicated().join() == (kind == LiveKind.REDIS_CLUSTER));
    }

    @Test
    void searchOfLanesThatAreNotRestoredIsAnErrorRatherThanNobody() {
        assertThatThrownBy(() -> Futures.join(
                        NearestSearch.find(store.lanes(), NearestSearch.Query.anyRider(HERE, 10, 5_000), now)))
                .isInstanceOf(Unavailable.class);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a dense city, 51.5, -0.12, 2000, 0.02",
        "empty country, -25, 133, 40, 0.6",
        "the antimeridian, -16.8, 180, 300, 0.1",
        "a pentagon, 64.70000013, 10.53619908, 300, 0.05",
        "the pole, 90, 0, 300, 0.2"
    })
    void nearestIsBruteForce(String where, double latitude, double longitude, int riders, double degrees) {
        RandomGenerator random = new SplittableRandom(riders);
        Supplier<Position> somewhere = () -> new Position(
                Math.min(90, latitude + random.nextDouble(-degrees, degrees)),
                Math.IEEEremainder(longitude + random.nextDouble(-1, 1) * (latitude == 90 ? 180 : degrees), 360));
        List<Ping> pings = IntStream.range(0, riders)
                .mapToObj(i -> switch (i % 5) {
                    case 0 -> Ping.offline(new UserId("r" + i), now, IndexedPosition.at(somewhere.get()));
                    case 1 -> Ping.online(new UserId("r" + i), now.minus(ofMinutes(17)), somewhere.get(), SETTINGS);
                    default -> Ping.online(new UserId("r" + i), now, somewhere.get(), SETTINGS);
                })
                .toList();
        Futures.each(pings, ping -> store.lanes().of(ping.rider()).put(ping, null, riders, null))
                .join();
        Futures.each(store.lanes().all(), RiderLane::markWhole).join();

        for (int i = 0; i < 24; i++) {
            Position from = i == 0 ? new Position(latitude, longitude) : somewhere.get();
            int limit = List.of(1, 10, 100).get(i % 3);
            int radius = List.of(50_000, 300, 5_000, 12_000).get(i % 4);
            ToDoubleFunction<Ping> meters =
                    ping -> Distance.meters(from, ping.location().position());

            assertThat(NearestSearch.find(store.lanes(), NearestSearch.Query.anyRider(from, limit, radius), now)
                            .join()
                            .riders())
                    .map(NearestSearch.Found::rider)
                    .isEqualTo(pings.stream()
                            .filter(ping ->
                                    ping.online() && ping.at().equals(now) && meters.applyAsDouble(ping) <= radius)
                            .sorted(Comparator.comparingDouble(meters).thenComparing(Ping::rider))
                            .limit(limit)
                            .map(Ping::rider)
                            .toList());
        }
    }

    @Test
    void crossingsAndLateFixesWaitInOrderUpToTheLimitAndErasureTakesThem() {
        Crossings entry = new Crossings(USER, second.at(), List.of(), List.of(new ZoneName("z")));
        Crossings exit = new Crossings(USER, now, entry.entered(), List.of());
        lane().put(first, null, 9, entry).join();
        lane().put(first, now, 9, exit).join();
        lane().markSaved(lane().unsaved(9).join()).join();

        assertThat(lane().put(second, now, 2, new Crossings(USER, now, List.of(), List.of()))
                        .join())
                .isEqualTo(RiderLane.PingWrite.STORED_WITHOUT_CROSSINGS);
        assertThat(lane().crossings(9).join()).containsExactly(entry, exit);
        lane().removeCrossings(List.of(entry)).join();
        assertThat(lane().crossings(9).join()).containsExactly(exit);
        assertThat(Stream.of(first, second).map(late -> lane().addLate(late, 1).join()))
                .containsExactly(true, false);
        assertThat(lane().late(9).join()).containsExactly(first);

        lane().setTags(List.of(new Tags.OfRider(USER, Tags.parse("van"), 1))).join();
        lane().addDrops(USER, List.of(new DroppedReport(now, DropReason.TOO_OLD, null)))
                .join();
        lane().erase(USER).join();
        assertThat(List.of(
                        lane().crossings(9).join(),
                        lane().late(9).join(),
                        lane().drops(USER).join()))
                .containsOnly(List.of());
        assertThat(lane().tags(List.of(USER)).join()).containsExactly(Tags.NONE);
    }

    @Test
    void latestDroppedReportsAreKeptForADay() {
        List<DroppedReport> reports = IntStream.range(0, 12)
                .mapToObj(i -> new DroppedReport(now.plusSeconds(i), DropReason.DUPLICATE, null))
                .toList();
        Futures.batches(reports, 4).forEach(some -> lane().addDrops(USER, some).join());

        lane().tidy(now.plus(ofHours(23))).join();
        assertThat(lane().drops(USER).join())
                .hasSize(RiderLane.DROPS_KEPT)
                .startsWith(reports.get(11), reports.get(10));
        lane().tidy(now.plus(ofHours(25))).join();
        assertThat(lane().entriesOf(USER).join()).isZero();
    }

    private RiderLane lane() {
        return store.lanes().of(USER);
    }
}
