package dev.muster.core.sim.city;

import dev.muster.core.model.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * A journey that is made there and back for ever, with a stay at each end. The position depends on the time alone, so
 * it is known for the past too, and a crowd of them neither spreads out nor bunches up as the hours go by.
 */
public final class RoundTrip {
    /** A line, followed from its start or from its end. */
    public record Leg(Polyline line, boolean forwards) {}

    private final List<Leg> legs;
    private final double metersPerSecond;
    private final double staySeconds;
    private final double oneWaySeconds;
    private final double phaseSeconds;

    /** It is at a random point of its cycle at any given time. */
    public RoundTrip(List<Leg> legs, double metersPerSecond, Duration stay, RandomGenerator random) {
        this.legs = List.copyOf(legs);
        this.metersPerSecond = metersPerSecond;
        staySeconds = stay.toMillis() / 1e3;
        oneWaySeconds = staySeconds
                + legs.stream().mapToDouble(leg -> leg.line().length()).sum() / metersPerSecond;
        phaseSeconds = random.nextDouble(2 * oneWaySeconds);
    }

    public Position at(Instant time) {
        double inCycle = (time.toEpochMilli() / 1e3 + phaseSeconds) % (2 * oneWaySeconds);
        double outward = Math.min(inCycle, 2 * oneWaySeconds - inCycle);
        double meters = (outward - staySeconds / 2) * metersPerSecond;
        int index = 0;
        while (index < legs.size() - 1 && meters > legs.get(index).line().length()) {
            meters -= legs.get(index++).line().length();
        }
        Leg leg = legs.get(index);
        return leg.line().at(leg.forwards() ? meters : leg.line().length() - meters);
    }
}
