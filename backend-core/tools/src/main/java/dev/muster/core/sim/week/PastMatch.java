package dev.muster.core.sim.week;

import static java.time.Duration.ofMinutes;

import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.sim.city.Polyline;
import dev.muster.core.sim.city.Supporter;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Last night's match, at walking pace: the latest kick-off at 20:00 in Manchester whose crowd has gone home. */
public final class PastMatch {
    private static final Supporter.Timetable TIMES =
            new Supporter.Timetable(1.3, ofMinutes(60), ofMinutes(170), ofMinutes(195), 2_000);

    private final List<Map.Entry<UserId, String>> fans;
    private final List<Supporter> crowd;
    private final Instant firstArrival;

    /** {@code fans} gives each fan's app. */
    public PastMatch(Map<UserId, String> fans, List<Polyline> routes, Position ground, Instant now) {
        this.fans = List.copyOf(fans.entrySet());
        crowd = Supporter.crowd(fans.size(), routes, ground, TIMES, new SplittableRandom(1));
        ZonedDateTime kickOff = now.atZone(ZoneId.of("Europe/London")).with(LocalTime.of(20, 0));
        while (kickOff.minus(TIMES.seatedBy()).plus(TIMES.end()).toInstant().isAfter(now)) {
            kickOff = kickOff.minusDays(1);
        }
        firstArrival = kickOff.toInstant().minus(TIMES.seatedBy());
    }

    public Instant kickOff() {
        return firstArrival.plus(TIMES.seatedBy());
    }

    int size() {
        return crowd.size();
    }

    Instant from() {
        return firstArrival.minus(TIMES.end().minus(TIMES.emptyBy()));
    }

    Instant to() {
        return firstArrival.plus(TIMES.end());
    }

    Stream<Position> positionsAt(Instant time) {
        Duration since = Duration.between(firstArrival, time);
        return crowd.stream().map(supporter -> supporter.at(since)).filter(Objects::nonNull);
    }

    List<Visit> visits() {
        RandomGenerator random = new SplittableRandom(1);
        List<Visit> visits = new ArrayList<>();
        for (int index = 0; index < crowd.size(); index++) {
            Supporter supporter = crowd.get(index);
            visits.add(new Visit(
                    fans.get(index).getKey(),
                    Routine.PHONE,
                    fans.get(index).getValue(),
                    firstArrival.plus(supporter.setsOut()),
                    firstArrival.plus(supporter.isBack()),
                    Routine.ending(random)));
        }
        return visits;
    }
}
