package dev.muster.core.sim.city;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.Position;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A city's streets as a graph, in which a vertex is a number. Routes prefer main streets, as people do, so that many
 * journeys share them.
 */
final class StreetGraph {
    /** The files' coordinates have five decimals. */
    private static final double UNITS_PER_DEGREE = 1e5;

    private static final double METERS_PER_UNIT = 111_195 / UNITS_PER_DEGREE;
    private static final Map<String, Integer> COST_PERCENT = Map.of("major", 100, "minor", 130, "path", 150);
    private static final int NONE = -1;

    /** Each vertex's latitude and longitude in one number, in order of latitude. */
    private final long[] vertices;

    private final double eastScale;

    // Each vertex's edges, as a linked list in arrays.
    private final int[] firstEdge;
    private final int[] nextEdge;
    private final int[] target;
    private final float[] cost;

    private record Candidate(int vertex, double estimate) implements Comparable<Candidate> {
        @Override
        public int compareTo(Candidate other) {
            return Double.compare(estimate, other.estimate);
        }
    }

    StreetGraph(City city) {
        eastScale = Math.cos(Math.toRadians(city.centre().latitude()));
        LongStream.Builder allPoints = LongStream.builder();
        IntStream.Builder costsFromPrevious = IntStream.builder();
        CityFile.read(city, "streets", street -> {
            int percent = 0;
            for (Position point : street.points()) {
                allPoints.add(pack(point));
                costsFromPrevious.add(percent);
                percent = COST_PERCENT.getOrDefault(street.kind(), 100);
            }
        });
        long[] points = allPoints.build().toArray();
        int[] percents = costsFromPrevious.build().toArray();
        long[] sorted = points.clone();
        Arrays.sort(sorted);
        vertices = IntStream.range(0, sorted.length)
                .filter(i -> i == 0 || sorted[i] != sorted[i - 1])
                .mapToLong(i -> sorted[i])
                .toArray();

        firstEdge = new int[vertices.length];
        Arrays.fill(firstEdge, NONE);
        nextEdge = new int[2 * points.length];
        target = new int[nextEdge.length];
        cost = new float[nextEdge.length];
        for (int i = 0, previous = NONE; i < points.length; i++) {
            int vertex = Arrays.binarySearch(vertices, points[i]);
            if (percents[i] > 0) {
                float weighted = (float) (meters(points[i - 1], points[i]) * percents[i] / 100);
                link(2 * i, previous, vertex, weighted);
                link(2 * i + 1, vertex, previous, weighted);
            }
            previous = vertex;
        }
    }

    int nearest(Position position) {
        long point = pack(position);
        int found = Arrays.binarySearch(vertices, point);
        int start = Math.min(vertices.length - 1, found >= 0 ? found : -found - 1);
        int best = start;
        double least = meters(point, vertices[best]);
        for (int step : new int[] {-1, 1}) {
            for (int vertex = start;
                    vertex >= 0 && vertex < vertices.length && Math.abs(north(point, vertices[vertex])) < least;
                    vertex += step) {
                double meters = meters(point, vertices[vertex]);
                if (meters < least) {
                    least = meters;
                    best = vertex;
                }
            }
        }
        return best;
    }

    /** Returns the cheapest route, by A*. A city's streets are one connected network, so there is one. */
    Polyline route(int from, int to) {
        Map<Integer, Step> reached = new HashMap<>(Map.of(to, new Step(NONE, 0)));
        PriorityQueue<Candidate> open = new PriorityQueue<>(List.of(new Candidate(to, 0)));
        for (int vertex = open.remove().vertex();
                vertex != from;
                vertex = open.remove().vertex()) {
            double soFar = requireNonNull(reached.get(vertex)).cost();
            for (int edge = firstEdge[vertex]; edge != NONE; edge = nextEdge[edge]) {
                Step known = reached.get(target[edge]);
                double total = soFar + cost[edge];
                if (known == null || total < known.cost()) {
                    reached.put(target[edge], new Step(vertex, total));
                    open.add(new Candidate(target[edge], total + meters(vertices[target[edge]], vertices[from])));
                }
            }
        }
        List<Position> points = new ArrayList<>();
        for (int vertex = from;
                vertex != NONE;
                vertex = requireNonNull(reached.get(vertex)).towards()) {
            points.add(new Position(
                    (vertices[vertex] >> 32) / UNITS_PER_DEGREE, (int) vertices[vertex] / UNITS_PER_DEGREE));
        }
        return new Polyline(points);
    }

    /** The best way on from a vertex that the search has found so far. It searches backwards, from the route's end. */
    private record Step(int towards, double cost) {}

    private void link(int edge, int from, int to, float weighted) {
        target[edge] = to;
        cost[edge] = weighted;
        nextEdge[edge] = firstEdge[from];
        firstEdge[from] = edge;
    }

    private double meters(long one, long other) {
        double north = north(one, other);
        double east = ((int) one - (int) other) * METERS_PER_UNIT * eastScale;
        return Math.sqrt(north * north + east * east);
    }

    private static double north(long one, long other) {
        return (double) ((one >> 32) - (other >> 32)) * METERS_PER_UNIT;
    }

    private static long pack(Position position) {
        return (Math.round(position.latitude() * UNITS_PER_DEGREE) << 32)
                | (Math.round(position.longitude() * UNITS_PER_DEGREE) & 0xFFFF_FFFFL);
    }
}
