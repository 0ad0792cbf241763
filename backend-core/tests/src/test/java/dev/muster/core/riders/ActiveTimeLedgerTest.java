package dev.muster.core.riders;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Settings;
import dev.muster.core.simulation.HeapStore;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActiveTimeLedgerTest {
    private static final UserId RIDER = new UserId("r");

    private final RiderStore store = new HeapStore().riders();

    /** A time that starts with a minus is an offline ping. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        a gap earns 15 minutes at most | UTC | 2030-01-01 | 01T13:00Z 01T13:10Z 01T13:20Z 01T13:40Z | 2100 0
        time after offline earns nothing | UTC | 2030-01-01 | 01T13:00Z -01T13:05Z 01T13:10Z 01T13:11Z | 360 0
        midnight splits a stretch | UTC | 2030-01-01 | 01T23:55Z 02T00:07Z | 300 420
        a long gap earns from its start | UTC | 2030-01-01 | 01T23:50Z 09T12:00Z | 600 300
        the day before spills in | UTC | 2030-01-02 | 01T23:50Z 02T00:10Z | 300 0
        midnight is the zone's | Asia/Kathmandu | 2030-01-01 | 01T18:10Z 01T18:20Z | 300 300
        fractions add up | UTC | 2030-01-01 | 01T13:00:00.6Z 01T13:00:01.2Z 01T13:00:01.9Z 01T13:00:03.6Z | 3 0
        the clocks skip midnight | America/Santiago | 2024-09-07 | 08T03:55Z 08T04:05Z | 300 300
        the hour before midnight comes twice | America/Santiago | 2024-04-06 | 07T02:55Z 07T03:05Z 07T03:55Z 07T04:05Z | 1800 300
        """)
    void activeTime(String rule, ZoneId zone, LocalDate from, String pings, String seconds) {
        for (String ping : pings.split(" ", -1)) {
            save(
                    OffsetDateTime.parse(from.toString().substring(0, 8) + ping.replace("-", ""))
                            .toInstant(),
                    !ping.startsWith("-"));
        }

        assertThat(days(zone, from, 2).map(String::valueOf).collect(joining(" ")))
                .isEqualTo(seconds);
    }

    @ParameterizedTest
    @CsvSource({"2030-03-31, 23", "2030-10-27, 25"})
    void dayOnWhichTheClocksChangeHasItsRealLength(LocalDate day, int hours) {
        ZoneId lisbon = ZoneId.of("Europe/Lisbon");
        IntStream.range(-200, 400)
                .forEach(i -> save(day.atStartOfDay(lisbon).toInstant().plusSeconds(i * 587L), true));

        assertThat(days(lisbon, day.minusDays(1), 3)).containsExactly(24 * 3600L, hours * 3600L, 24 * 3600L);
    }

    @Test
    void foldingAnywhereAnyNumberOfTimesChangesNoDayEvenIfItsPingsAreSavedAgain() {
        RandomGenerator random = new SplittableRandom(1);
        LocalDate first = LocalDate.parse("2030-01-01");
        List<Instant> times = Stream.iterate(
                        first.atStartOfDay(ZoneOffset.UTC).toInstant(),
                        at -> at.plusMillis(random.nextLong(1, 1_500_000)))
                .limit(600)
                .toList();
        times.forEach(at -> save(at, at.equals(times.get(0)) || random.nextDouble() < 0.8));
        List<Long> before = days(ZoneOffset.UTC, first, 8).toList();

        for (int i = 0; i < times.size(); i += random.nextInt(60)) {
            new ActiveTimeLedger(store, ZoneOffset.UTC)
                    .fold(RIDER, times.get(i), Instant.MAX)
                    .join();
            assertThat(store.periods(RIDER, Instant.EPOCH, times.get(i), 9).join())
                    .isEmpty();
            save(times.get(0), true);
            assertThat(days(ZoneOffset.UTC, first, 8)).isEqualTo(before);
        }
    }

    @Test
    void shiftsSayWhatEndedThem() {
        Stream.of("01T09:00", "01T09:10", "-01T09:20", "01T10:00", "01T23:50", "02T00:04", "02T00:10")
                .forEach(ping ->
                        save(Instant.parse("2030-01-" + ping.replace("-", "") + ":00Z"), !ping.startsWith("-")));
        Function<Integer, Stream<String>> ofDay = day -> new ActiveTimeLedger(store, ZoneOffset.UTC)
                        .shifts(RIDER, new DateRange(LocalDate.of(2030, 1, day), LocalDate.of(2030, 1, day)))
                        .join()
                        .shifts()
                        .stream()
                        .map(shift -> shift.from().toString().substring(11, 16) + " " + shift.seconds() / 60 + " "
                                + shift.endedBy().word());

        assertThat(ofDay.apply(1)).containsExactly("09:00 20 offline", "10:00 15 lapsed", "23:50 10 midnight");
        assertThat(ofDay.apply(2)).containsExactly("00:00 10 open");
    }

    @Test
    void foldKeepsThePingThatALateFixMayYetFollow() {
        Instant offline = Instant.parse("2030-01-01T09:00:00Z");
        Instant back = offline.plus(ofDays(40));
        save(offline, false);
        save(back, true);

        new ActiveTimeLedger(store, ZoneOffset.UTC)
                .fold(RIDER, back.minus(ofDays(30)), back.minus(ofHours(2)))
                .join();

        assertThat(store.periodAt(RIDER, back.minusSeconds(1)).join())
                .hasValueSatisfying(period -> assertThat(period.isOffline()).isTrue());
    }

    private void save(Instant at, boolean online) {
        store.save(List.of(
                        online
                                ? Ping.online(
                                        RIDER,
                                        at,
                                        new Position(1, 1),
                                        Settings.defaults().riders())
                                : Ping.offline(RIDER, at, null)))
                .join();
    }

    /** Checks too that the shifts add up to them, for the range and for each day. */
    private Stream<Long> days(ZoneId zone, LocalDate from, int count) {
        ActiveTimeLedger ledger = new ActiveTimeLedger(store, zone);
        DateRange dates = new DateRange(from, from.plusDays(count - 1));
        ActiveTime time = ledger.read(RIDER, dates).join();
        Function<DateRange, Long> ofShifts = range -> ledger.shifts(RIDER, range).join().shifts().stream()
                .mapToLong(Shifts.Shift::seconds)
                .sum();
        assertThat(ofShifts.apply(dates)).isEqualTo(time.seconds());
        assertThat(time.days()).allMatch(day -> ofShifts.apply(new DateRange(day.date(), day.date())) == day.seconds());
        return time.days().stream().map(ActiveTime.Day::seconds);
    }
}
