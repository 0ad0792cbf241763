package dev.muster.core.riders;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.geo.Distance;
import dev.muster.core.geo.Hexes;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One search for the nearest online riders. It spreads outward from the point's own cell, always to the cells that
 * could hold the nearest point next, until none that is left could hold a rider nearer than those found. When it has
 * gone as far as is cheap at one resolution, it starts again at the next coarser one. Where an earlier search has shown
 * how far to look, it first tries all of that circle in one round.
 */
public final class NearestSearch {
    public static final int USUAL_LIMIT = 10;
    public static final int USUAL_METERS = 5_000;

    /**
     * How far the search goes at each of {@link IndexedPosition#RESOLUTIONS}. Each but the last covers under a hundred
     * cells.
     */
    private static final List<Double> AS_FAR_AS_METERS = List.of(1_000.0, 3_000.0, 10_000.0, Double.MAX_VALUE);

    private static final int FIRST_BATCH = 2;
    private static final int LARGEST_BATCH = 128;
    private static final double WIDER = 1.5;

    /** The radius that one round covers at a resolution, in its cells' own radii. That is about a dozen cells. */
    private static final double REACHES_AT_ONCE = 1.8;

    @SchemaName(value = "NearestRider", alias = "NearestFound")
    public record Found(UserId rider, long meters, double latitude, double longitude, Instant lastPingAt) {}

    /** {@code partial} is true if some lane could not be searched, and otherwise null. */
    @SchemaName("NearestRiders")
    public record Result(List<Found> riders, @Nullable Boolean partial) {}

    private record Candidate(Ping ping, Position position, double meters) {}

    /** No point of the cell is nearer than {@code meters}. */
    private record Unsearched(long cell, double meters) {}

    /** Those that have answered every time so far. */
    private final List<RiderLane> lanes;

    private final boolean mayBePartial;
    private final Position from;
    private final int limit;
    private final double radius;
    private final Instant now;
    private final PriorityQueue<Unsearched> frontier =
            new PriorityQueue<>(Comparator.comparingDouble(Unsearched::meters));
    private final Set<Long> reached = new HashSet<>();
    private List<Candidate> best = List.of();
    private int level = -1;
    private double cellReach;

    private NearestSearch(
            RiderLanes lanes, Position from, int limit, double radius, Instant now, boolean mayBePartial) {
        this.lanes = new CopyOnWriteArrayList<>(lanes.all());
        this.mayBePartial = mayBePartial;
        this.from = from;
        this.limit = limit;
        this.radius = radius;
        this.now = now;
    }

    /** Nearest first, and by id among riders who are equally near. It writes nothing, and runs on any thread. */
    public static CompletableFuture<Result> find(
            RiderLanes lanes, Position from, int limit, double radius, Instant now) {
        return find(lanes, from, limit, radius, now, false);
    }

    /** If it {@code mayBePartial}, it passes over a lane that cannot be searched now, and fails only if none can. */
    static CompletableFuture<Result> find(
            RiderLanes lanes, Position from, int limit, double radius, Instant now, boolean mayBePartial) {
        long area = SearchRadii.areaOf(from);
        double guess = lanes.radii().guess(area, limit).orElse(radius);
        DoubleFunction<NearestSearch> within =
                meters -> new NearestSearch(lanes, from, limit, meters, now, mayBePartial);
        List<Double> guesses = Stream.of(guess, WIDER * guess)
                .filter(meters -> meters < radius)
                .toList();
        return widen(guesses, radius, limit, within).thenApply(found -> {
            if (found.riders().size() == limit) {
                lanes.radii().learn(area, limit, (double)
                        found.riders().get(limit - 1).meters());
            } else {
                lanes.radii().forget(area);
            }
            return found;
        });
    }

    private static CompletableFuture<Result> widen(
            List<Double> guesses, double radius, int limit, DoubleFunction<NearestSearch> within) {
        return guesses.isEmpty()
                ? within.apply(radius).stepByStep()
                : within.apply(guesses.get(0))
                        .atOnce()
                        .thenCompose(found -> found.riders().size() == limit
                                ? completedFuture(found)
                                : widen(guesses.subList(1, guesses.size()), radius, limit, within));
    }

    private CompletableFuture<Result> stepByStep() {
        goCoarser();
        return spread(FIRST_BATCH);
    }

    /** A finer resolution has more cells to ask for, and a coarser one more riders to pass over. */
    private CompletableFuture<Result> atOnce() {
        while (level + 2 < IndexedPosition.RESOLUTIONS.size()
                && radius > REACHES_AT_ONCE * Hexes.reach(IndexedPosition.RESOLUTIONS.get(level + 1))) {
            level++;
        }
        goCoarser();
        return spread(LARGEST_BATCH);
    }

    private CompletableFuture<Result> spread(int batch) {
        if (frontier.element().meters() > horizon()) {
            return completedFuture(new Result(
                    best.stream().map(NearestSearch::found).toList(), lanes.size() < RiderLane.COUNT ? true : null));
        } else if (frontier.element().meters() > AS_FAR_AS_METERS.get(level)) {
            goCoarser();
        }
        RiderLane.Search search = new RiderLane.Search(nextCells(batch), from, horizon(), limit, now);
        return Futures.each(lanes, lane -> search(lane, search)).thenCompose(answers -> {
            rank(answers.stream().flatMap(List::stream));
            return spread(Math.min(4 * batch, LARGEST_BATCH));
        });
    }

    private CompletableFuture<List<Ping>> search(RiderLane lane, RiderLane.Search search) {
        return lane.search(search)
                .thenApply(answer -> answer.orElseThrow(RiderLanes::beingRestored))
                .exceptionallyCompose(failure -> mayBePartial
                                && Futures.cause(failure) instanceof Unavailable
                                && lanes.remove(lane)
                                && !lanes.isEmpty()
                        ? completedFuture(List.of())
                        : failedFuture(failure));
    }

    /** How far off a rider may be and still belong in the answer. */
    private double horizon() {
        return best.size() < limit ? radius : best.get(limit - 1).meters();
    }

    private void goCoarser() {
        int resolution = IndexedPosition.RESOLUTIONS.get(++level);
        cellReach = Hexes.reach(resolution);
        frontier.clear();
        reach(Hexes.cell(from, resolution));
    }

    private List<Long> nextCells(int most) {
        List<Long> cells = new ArrayList<>();
        while (cells.size() < most && frontier.element().meters() <= Math.min(horizon(), AS_FAR_AS_METERS.get(level))) {
            long cell = frontier.remove().cell();
            cells.add(cell);
            Hexes.around(cell).forEach(this::reach);
        }
        return cells;
    }

    private void reach(long cell) {
        if (reached.add(cell)) {
            frontier.add(new Unsearched(cell, Distance.meters(from, Hexes.centre(cell)) - cellReach));
        }
    }

    /** A rider is met again at each coarser resolution, and may have moved since. */
    private void rank(Stream<Ping> more) {
        Map<UserId, Candidate> byRider = new HashMap<>();
        best.forEach(candidate -> byRider.put(candidate.ping().rider(), candidate));
        more.forEach(ping -> {
            Position position = requireNonNull(ping.location()).position();
            byRider.putIfAbsent(ping.rider(), new Candidate(ping, position, Distance.meters(from, position)));
        });
        best = byRider.values().stream()
                .filter(candidate -> candidate.meters() <= radius)
                .sorted(Comparator.comparingDouble(Candidate::meters)
                        .thenComparing(candidate -> candidate.ping().rider()))
                .limit(limit)
                .toList();
    }

    private static Found found(Candidate near) {
        return new Found(
                near.ping().rider(),
                Math.round(near.meters()),
                near.position().latitude(),
                near.position().longitude(),
                near.ping().at());
    }
}
