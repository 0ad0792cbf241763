package dev.muster.core.sim.week;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * How one user spends a day. The same user and date always give the same day.
 *
 * @param client the app on their phone
 * @param longitude of their home, which sets when their day begins
 * @param restless whether they come and go often. Few do, since each visit costs the same however long it is.
 * @param whereabouts null unless they share a position
 */
public record Routine(
        UserId user,
        String client,
        double longitude,
        boolean restless,
        @Nullable Function<Instant, Position> whereabouts) {
    static final DeviceId PHONE = new DeviceId("phone");

    private static final double NIGHT_OWLS = 0.2;
    private static final double WITH_A_BREAK = 0.35;
    private static final int RESTLESS_BREAKS = 6;
    private static final double BROKEN = 0.2;
    private static final double SILENT = 0.03;
    private static final double DEGREES_PER_HOUR = 15;

    /** Returns the visits of the local day that begins on a date, in order. They may reach into the next, but never overlap its visits. */
    List<Visit> on(LocalDate date) {
        RandomGenerator random = randomFor(user, date);
        double wakes = Math.max(5, random.nextGaussian(7.5, 1.2));
        double sleeps = random.nextDouble() < NIGHT_OWLS
                ? random.nextDouble(25, 28.9)
                : Math.min(28, random.nextGaussian(22.8, 1.3));
        int breaks = restless ? random.nextInt(2, RESTLESS_BREAKS + 1) : random.nextDouble() < WITH_A_BREAK ? 1 : 0;
        double[] leaves = random.doubles(breaks, wakes, sleeps).sorted().toArray();
        List<Visit> visits = new ArrayList<>();
        double from = wakes;
        for (int index = 0; index <= breaks; index++) {
            double to = index < breaks ? leaves[index] : sleeps;
            if (to > from) {
                visits.add(new Visit(user, PHONE, client, at(date, from), at(date, to), ending(random)));
                from = to + random.nextExponential() * (restless ? 0.6 : 2);
            }
        }
        return visits;
    }

    static Visit.Ending ending(RandomGenerator random) {
        double chance = random.nextDouble();
        return chance < SILENT
                ? Visit.Ending.SILENCE
                : chance < SILENT + BROKEN ? Visit.Ending.BROKEN_SOCKET : Visit.Ending.GOODBYE;
    }

    static RandomGenerator randomFor(UserId user, LocalDate date) {
        return new SplittableRandom(((long) user.value().hashCode() << 20) + date.toEpochDay());
    }

    private Instant at(LocalDate date, double localHours) {
        return date.atStartOfDay(ZoneOffset.UTC)
                .toInstant()
                .plusMillis(Math.round((localHours - longitude / DEGREES_PER_HOUR) * 3_600_000));
    }
}
