package dev.muster.core.riders;

import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Derives active time from the stored pings. Nothing is ever added to a running total when a ping arrives, so a ping
 * that is saved twice earns once. It may be used from any thread.
 */
public record ActiveTimeLedger(RiderStore store, ZoneId zone) {
    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T00:00:00Z");

    /**
     * It reads the pings and then the totals. {@link #fold} writes the totals and then drops the pings, so a fold in
     * between loses nothing.
     */
    public CompletableFuture<ActiveTime> read(UserId rider, DateRange dates) {
        Instant start = startOf(dates.from()).minus(RiderSettings.LONGEST_WINDOW);
        return withTheNext(rider, start, startOf(dates.to().plusDays(1)))
                .thenCompose(periods -> store.totals(rider).thenApply(totals -> {
                    Map<LocalDate, Long> seconds = earned(periods, totals.through());
                    totals.seconds().forEach((date, folded) -> seconds.merge(date, folded, Long::sum));
                    return ActiveTime.of(dates, seconds);
                }));
    }

    /** The same time as {@link #read} gives, as stretches. */
    public CompletableFuture<Shifts> shifts(UserId rider, DateRange dates) {
        Instant start = startOf(dates.from());
        Instant end = startOf(dates.to().plusDays(1));
        return withTheNext(rider, start.minus(RiderSettings.LONGEST_WINDOW), end)
                .thenCompose(periods -> store.totals(rider).thenApply(totals -> {
                    Stream<Shifts.Shift> folded = dates.all().stream()
                            .filter(date -> totals.seconds().getOrDefault(date, 0L) > 0)
                            .map(date -> new Shifts.Shift(
                                    startOf(date),
                                    startOf(date.plusDays(1)),
                                    requireNonNull(totals.seconds().get(date)),
                                    Shifts.End.FOLDED));
                    List<Shifts.Shift> kept = Shifts.join(
                            periods.stream()
                                    .filter(period -> period.at().isAfter(totals.through()))
                                    .toList(),
                            start,
                            end);
                    return new Shifts(Stream.concat(folded, kept.stream())
                            .sorted(Comparator.comparing(Shifts.Shift::from))
                            .toList());
                }));
    }

    /**
     * Turns the pings before a time into daily totals, and drops them. The last one stays, because its period ends with
     * the next ping. A ping since {@code settled} ends none, since a late fix may yet come before it.
     */
    CompletableFuture<Void> fold(UserId rider, Instant before, Instant settled) {
        return withTheNext(rider, Instant.EPOCH, before).thenCompose(all -> {
            List<ActivePeriod> periods =
                    all.stream().filter(period -> period.at().isBefore(settled)).toList();
            if (periods.size() < 2) {
                return Futures.done();
            }
            Instant through = periods.get(periods.size() - 2).at();
            return store.totals(rider)
                    .thenCompose(totals -> {
                        Map<LocalDate, Long> days = earned(periods, totals.through());
                        days.replaceAll(
                                (date, seconds) -> seconds + totals.seconds().getOrDefault(date, 0L));
                        return days.isEmpty()
                                ? Futures.done()
                                : store.saveTotals(rider, new RiderStore.Totals(days, through));
                    })
                    .thenCompose(saved -> store.dropPings(rider, through));
        });
    }

    /**
     * Also returns the first ping after the range, which ends the last period in it. That is read first, so that no
     * ping arrives unseen between the two reads.
     */
    private CompletableFuture<List<ActivePeriod>> withTheNext(UserId rider, Instant from, Instant before) {
        return store.periods(rider, before, END_OF_TIME, 1)
                .thenCompose(next -> store.periods(rider, from, before, Integer.MAX_VALUE)
                        .thenApply(inside ->
                                Stream.concat(inside.stream(), next.stream()).toList()));
    }

    /**
     * Active seconds by date. Both ends of a period are cut to whole seconds, so that adjoining periods neither lose
     * nor share a second.
     */
    private Map<LocalDate, Long> earned(List<ActivePeriod> periods, Instant after) {
        Map<LocalDate, Long> seconds = new TreeMap<>();
        for (int i = 0; i + 1 < periods.size(); i++) {
            ActivePeriod period = periods.get(i);
            long from = period.at().getEpochSecond();
            long to = Math.min(
                    period.earnsUntil().getEpochSecond(),
                    periods.get(i + 1).at().getEpochSecond());
            LocalDate date = LocalDate.ofInstant(period.at(), zone);
            for (; from < to && period.at().isAfter(after); date = date.plusDays(1)) {
                // Where the clocks go back across midnight, a date's last minutes come after the next has begun.
                long end = Math.max(from, Math.min(to, startOf(date.plusDays(1)).getEpochSecond()));
                seconds.merge(date, end - from, Long::sum);
                from = end;
            }
        }
        return seconds;
    }

    private Instant startOf(LocalDate date) {
        return date.atStartOfDay(zone).toInstant();
    }
}
