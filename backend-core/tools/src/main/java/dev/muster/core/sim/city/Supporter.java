package dev.muster.core.sim.city;

import dev.muster.core.model.Position;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Somebody who walks to a match along the streets, sits through it, and walks back. Times count from the first arrival. */
public final class Supporter {
    /** They come in parties of this many, who are next to each other in the list. */
    public static final int PARTY = 4;

    private static final double PITCH_METERS = 40;
    private static final double STANDS_METERS = 130;

    /** The further part of a route is taken by few, so the stream thickens towards the ground. */
    private static final double SHORTEST_WALK_SHARE = 0.45;

    /** Supporters reach their seats until {@code seatedBy}, and get up between {@code whistle} and {@code emptyBy}. */
    public record Timetable(
            double metersPerSecond, Duration seatedBy, Duration whistle, Duration emptyBy, double longestWalkMeters) {
        /** When the last of them is home. */
        public Duration end() {
            return emptyBy.plusSeconds((long) Math.ceil(longestWalkMeters / metersPerSecond));
        }
    }

    private final Polyline route;
    private final Position seat;
    private final double metersPerSecond;
    private final double walkMeters;
    private final double seatedAt;
    private final double leavesAt;

    private Supporter(
            Polyline route,
            Position seat,
            double metersPerSecond,
            double walkMeters,
            double seatedAt,
            double leavesAt) {
        this.route = route;
        this.seat = seat;
        this.metersPerSecond = metersPerSecond;
        this.walkMeters = walkMeters;
        this.seatedAt = seatedAt;
        this.leavesAt = leavesAt;
    }

    /** Returns a crowd, whose routes each end at the ground. */
    public static List<Supporter> crowd(
            int size, List<Polyline> routes, Position ground, Timetable times, RandomGenerator random) {
        List<Supporter> crowd = new ArrayList<>();
        while (crowd.size() < size) {
            Polyline route = routes.get(random.nextInt(routes.size()));
            double walk =
                    Math.min(route.length(), times.longestWalkMeters() * random.nextDouble(SHORTEST_WALK_SHARE, 1));
            double seatedAt = times.seatedBy().toSeconds() * (random.nextDouble() + random.nextDouble()) / 2;
            double leavesAt = random.nextDouble(
                    times.whistle().toMillis() / 1e3, times.emptyBy().toMillis() / 1e3);
            for (int member = 0; member < PARTY && crowd.size() < size; member++) {
                double angle = random.nextDouble(2 * Math.PI);
                double out = random.nextDouble(PITCH_METERS, STANDS_METERS);
                crowd.add(new Supporter(
                        route,
                        Offsets.shifted(ground, out * Math.cos(angle), out * Math.sin(angle)),
                        times.metersPerSecond() * random.nextDouble(1, 1.15),
                        walk,
                        seatedAt,
                        leavesAt));
            }
        }
        return crowd;
    }

    public Duration setsOut() {
        return Duration.ofMillis(Math.round(1000 * (seatedAt - walkMeters / metersPerSecond)));
    }

    public Duration isBack() {
        return Duration.ofMillis(Math.round(1000 * (leavesAt + walkMeters / metersPerSecond)));
    }

    /** Returns null before they set out, and once they are back. */
    public @Nullable Position at(Duration time) {
        double seconds = time.toMillis() / 1e3;
        double away = Math.max(seatedAt - seconds, seconds - leavesAt) * metersPerSecond;
        if (away > walkMeters) {
            return null;
        }
        return away <= 0 ? seat : route.at(route.length() - away);
    }
}
