package dev.muster.core.sim.week;

import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.riders.IndexedPosition;
import dev.muster.core.riders.Ping;
import dev.muster.core.riders.RiderSettings;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** Riders' shifts, as their pings. What each ping earns, and so their active time, follows from the engine's rules. */
record PastShifts(RiderSettings settings, Instant from, Instant to) {
    private static final double DAY_OFF = 0.25;
    private static final List<Integer> STARTING_HOURS = List.of(7, 11, 11, 16, 17);
    private static final double OUT_OF_SIGNAL = 0.03;

    List<Ping> pings(UserId rider, Function<Instant, Position> whereabouts) {
        List<Ping> pings = new ArrayList<>();
        LocalDate.ofInstant(from, ZoneOffset.UTC)
                .datesUntil(LocalDate.ofInstant(to, ZoneOffset.UTC).plusDays(1))
                .forEach(date -> addShift(pings, rider, date, whereabouts));
        pings.removeIf(ping -> ping.at().isBefore(from) || !ping.at().isBefore(to));
        return pings;
    }

    private void addShift(List<Ping> pings, UserId rider, LocalDate date, Function<Instant, Position> whereabouts) {
        RandomGenerator random = Routine.randomFor(rider, date);
        if (random.nextDouble() < DAY_OFF) {
            return;
        }
        Instant at = date.atTime(STARTING_HOURS.get(random.nextInt(STARTING_HOURS.size())), 0)
                .toInstant(ZoneOffset.UTC)
                .plusSeconds(random.nextInt(3_600));
        Instant ends = at.plus(Duration.ofMinutes(random.nextInt(3 * 60, 7 * 60)));
        while (at.isBefore(ends)) {
            pings.add(Ping.online(rider, at, whereabouts.apply(at), settings));
            at = at.plusSeconds(
                    random.nextDouble() < OUT_OF_SIGNAL ? random.nextInt(1_200, 2_700) : random.nextInt(600, 880));
        }
        pings.add(Ping.offline(rider, ends, IndexedPosition.at(whereabouts.apply(ends))));
    }
}
