package dev.muster.core.sim.week;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.muster.core.archive.Event;
import dev.muster.core.archive.EventLog;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Settings;
import dev.muster.core.ops.HeatFrame;
import dev.muster.core.ops.HeatLevels;
import dev.muster.core.report.Rollup;
import dev.muster.core.riders.Ping;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives a demo the week before its start. The last day comes first, since that is where people look first.
 *
 * @param end when the demo started
 * @param ridersUntil from when the running riders send their own pings
 */
public record SimulatedWeek(
        List<Routine> routines,
        Map<UserId, Function<Instant, Position>> riders,
        PastMatch match,
        Instant end,
        Instant ridersUntil,
        Settings settings) {
    private static final Duration LENGTH = ofDays(7);

    /** Long enough to hold last night's match at any time of day. */
    private static final Duration LAST_DAY = ofHours(30);

    private static final Duration HEAT_EVERY = ofMinutes(10);
    private static final Duration HEAT_OF_MATCH_EVERY = ofMinutes(2);
    private static final Grid FINEST = new Grid(7);
    private static final int RIDERS_BETWEEN_PAUSES = 10;

    /**
     * Blocks until it is all stored.
     *
     * @param restPerWork how long to rest for each unit of time that it works
     * @param stopped ends it early, with a {@link java.util.concurrent.CancellationException}
     */
    public void run(PastStores stores, double restPerWork, CompletableFuture<Void> stopped) {
        Pacer pacer = new Pacer(stores, restPerWork, stopped);
        Duration kept = settings.shared().sessionsKeptFor();
        Instant deployed = Rollup.startOf(end.minus(LAST_DAY), Rollup.LONG_STEP);
        recordHeat(deployed, stores, pacer);
        String kickOff = String.format(Locale.US, "Kick-off at Old Trafford, with %,d fans.", match.size());
        Futures.join(EventLog.write(
                stores.archive(),
                new Event(
                        match.kickOff(), Event.Kind.AUDIT, "match", kickOff, null, List.of(), new Author("demo", ""))));
        new PastFleet(new PastFleet.Stretch(deployed, match.from().minus(ofMinutes(47)), end, true), stores, kept)
                .run(routines, match.visits(), pacer);
        recordShifts(stores, pacer);
        new PastFleet(
                        new PastFleet.Stretch(end.minus(LENGTH), match.kickOff().minus(ofHours(77)), deployed, false),
                        stores,
                        kept)
                .run(routines, List.of(), pacer);
    }

    /** Counts whoever was connected and sharing, where their journeys had them. The match comes first. */
    private void recordHeat(Instant from, PastStores stores, Pacer pacer) {
        List<Routine> sharing = routines.stream()
                .filter(routine -> routine.whereabouts() != null)
                .toList();
        List<LocalDate> dates = LocalDate.ofInstant(from, ZoneOffset.UTC)
                .minusDays(2)
                .datesUntil(LocalDate.ofInstant(end, ZoneOffset.UTC).plusDays(2))
                .toList();
        List<List<Visit>> visits = sharing.stream()
                .map(routine -> dates.stream()
                        .flatMap(date -> routine.on(date).stream())
                        .filter(visit ->
                                visit.to().isAfter(from) && visit.from().isBefore(end))
                        .toList())
                .toList();
        Stream.concat(steps(match.from(), match.to(), HEAT_OF_MATCH_EVERY), steps(from, end, HEAT_EVERY))
                .distinct()
                .forEach(at -> {
                    Stream<Position> residents = IntStream.range(0, sharing.size())
                            .filter(index -> isConnected(visits.get(index), at))
                            .mapToObj(index -> requireNonNull(sharing.get(index).whereabouts())
                                    .apply(at));
                    Map<String, Long> counts = Stream.concat(residents, match.positionsAt(at))
                            .collect(groupingBy(FINEST::geohash, counting()));
                    Futures.detach(HeatFrame.of(at, new HeatLevels(counts, Map.of()), false)
                            .saveTo(stores.archive()));
                    pacer.pause();
                });
    }

    private void recordShifts(PastStores stores, Pacer pacer) {
        PastShifts shifts = new PastShifts(settings.riders(), end.minus(LENGTH), ridersUntil);
        for (List<UserId> some : Futures.batches(List.copyOf(riders.keySet()), RIDERS_BETWEEN_PAUSES)) {
            for (UserId rider : some) {
                List<Ping> pings = shifts.pings(rider, requireNonNull(riders.get(rider)));
                Futures.detach(stores.fences()
                        .guardLate(
                                rider,
                                shifts.from(),
                                () -> stores.durable().riders().save(pings)));
            }
            pacer.pause();
        }
    }

    private static boolean isConnected(List<Visit> visits, Instant at) {
        for (Visit visit : visits) {
            if (visit.covers(at)) {
                return true;
            }
        }
        return false;
    }

    private static Stream<Instant> steps(Instant from, Instant to, Duration step) {
        return Stream.iterate(Rollup.startOf(from, step).plus(step), at -> at.isBefore(to), at -> at.plus(step));
    }
}
