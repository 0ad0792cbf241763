package dev.muster.core.sim.city;

import dev.muster.core.geo.Distance;
import dev.muster.core.model.Position;
import java.util.Arrays;
import java.util.List;

/** A line through one or more points, which can be followed by distance. Many journeys share one. */
public final class Polyline {
    private final List<Position> points;
    private final double[] metersTo;

    public Polyline(List<Position> points) {
        this.points = List.copyOf(points);
        metersTo = new double[points.size()];
        for (int i = 1; i < metersTo.length; i++) {
            metersTo[i] = metersTo[i - 1] + Distance.meters(points.get(i - 1), points.get(i));
        }
    }

    public double length() {
        return metersTo[metersTo.length - 1];
    }

    /** Returns the point that far from its start, or the nearer end for a distance that is off it. */
    public Position at(double meters) {
        int found = Arrays.binarySearch(metersTo, Math.max(0, Math.min(length(), meters)));
        if (found >= 0) {
            return points.get(found);
        }
        int next = -found - 1;
        double share = (meters - metersTo[next - 1]) / (metersTo[next] - metersTo[next - 1]);
        Position from = points.get(next - 1);
        Position to = points.get(next);
        return new Position(
                from.latitude() + share * (to.latitude() - from.latitude()),
                from.longitude() + share * (to.longitude() - from.longitude()));
    }
}
