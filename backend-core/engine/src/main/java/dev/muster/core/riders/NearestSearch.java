package dev.muster.core.riders;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.geo.Distance;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Position;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.zones.Zone;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One search for the nearest free riders. It asks for the cells that could hold the nearest point next, until none that is left
 * could hold a rider nearer than those found. Where an earlier search has shown how far to look, it first tries all of that
 * circle in one round.
 *
 * <p>A rare kind of rider would make that walk long. So a lane that has only a few with the wanted tags gives them from its index
 * of tags, and is not asked again. A search in a zone asks only for cells that touch it.
 */
public final class NearestSearch {
    public static final int USUAL_LIMIT = 10;
    public static final int USUAL_METERS = 5_000;

    private static final int FIRST_BATCH = 2;
    private static final int LARGEST_BATCH = 128;
    private static final double WIDER = 1.5;

    /** If it {@code mayBePartial}, it passes over a lane that cannot be searched now, and fails only if none can. */
    public record Query(
            Position from,
            int limit,
            double radius,
            Tags tags,
            @Nullable Zone zone,
            boolean mayBePartial) {
        public static Query anyRider(Position from, int limit, double radius) {
            return new Query(from, limit, radius, Tags.NONE, null, false);
        }
    }

    /** {@code positionAt} is when the position was taken, and {@code accuracy} is its own, in metres. */
    @SchemaName(value = "NearestRider", alias = "NearestFound")
    public record Found(
            UserId rider,
            long meters,
            double latitude,
            double longitude,
            Instant lastPingAt,
            Instant positionAt,
            @Nullable Double accuracy) {}

    /** {@code partial} is true if some lane could not be searched, and otherwise null. */
    @SchemaName("NearestRiders")
    public record Result(List<Found> riders, @Nullable Boolean partial) {}

    private record Candidate(Ping ping, Position position, double meters) {}

    /** Those that may hold more, and have answered every time so far. */
    private final List<RiderLane> lanes;

    private final AtomicInteger failedLanes = new AtomicInteger();
    private final Query query;
    private final RiderLane.Filter filter;
    private final double radius;
    private final Instant now;
    private List<Candidate> best = List.of();

    private NearestSearch(RiderLanes lanes, Query query, double radius, Instant now) {
        this.lanes = new CopyOnWriteArrayList<>(lanes.all());
        this.query = query;
        this.radius = radius;
        this.now = now;
        filter = new RiderLane.Filter(
                query.tags(), query.zone() == null ? null : query.zone().bounds(), false);
    }

    /** Nearest first, and by id among riders who are equally near. It writes nothing, and runs on any thread. */
    public static CompletableFuture<Result> find(RiderLanes lanes, Query query, Instant now) {
        if (query.zone() != null || !query.tags().isEmpty()) {
            return new NearestSearch(lanes, query, query.radius(), now).filtered();
        }
        long area = SearchRadii.areaOf(query.from());
        int limit = query.limit();
        double guess = lanes.radii().guess(area, limit).orElse(query.radius());
        List<Double> guesses = Stream.of(guess, WIDER * guess)
                .filter(meters -> meters < query.radius())
                .toList();
        return widen(lanes, query, guesses, now).thenApply(found -> {
            if (found.riders().size() == limit) {
                lanes.radii().learn(area, limit, (double)
                        found.riders().get(limit - 1).meters());
            } else {
                lanes.radii().forget(area);
            }
            return found;
        });
    }

    private static CompletableFuture<Result> widen(RiderLanes lanes, Query query, List<Double> guesses, Instant now) {
        return guesses.isEmpty()
                ? new NearestSearch(lanes, query, query.radius(), now)
                        .spread(CellFrontier.outward(query.from()), FIRST_BATCH)
                : new NearestSearch(lanes, query, guesses.get(0), now)
                        .spread(CellFrontier.circle(query.from(), guesses.get(0)), LARGEST_BATCH)
                        .thenCompose(found -> found.riders().size() == query.limit()
                                ? completedFuture(found)
                                : widen(lanes, query, guesses.subList(1, guesses.size()), now));
    }

    private CompletableFuture<Result> filtered() {
        CellFrontier frontier = Optional.ofNullable(query.zone())
                .flatMap(zone -> zone.cover(IndexedPosition.RESOLUTIONS.subList(0, 2)))
                .map(cover -> CellFrontier.among(query.from(), cover))
                .orElseGet(() -> CellFrontier.outward(query.from()));
        RiderLane.Search anywhere = search(List.of());
        CompletableFuture<Void> few = query.tags().isEmpty()
                ? Futures.done()
                : ask(lane -> lane.searchByTags(anywhere).thenApply(all -> {
                    all.ifPresent(complete -> lanes.remove(lane));
                    return all.orElse(List.of());
                }));
        return few.thenCompose(asked -> spread(frontier, 4 * FIRST_BATCH));
    }

    private CompletableFuture<Result> spread(CellFrontier frontier, int batch) {
        Zone zone = query.zone();
        List<Long> cells = lanes.isEmpty()
                ? List.of()
                : frontier.next(batch, horizon(), cell -> zone == null || zone.mayTouch(cell));
        if (cells.isEmpty()) {
            return completedFuture(
                    new Result(best.stream().map(NearestSearch::found).toList(), failedLanes.get() > 0 ? true : null));
        }
        RiderLane.Search search = search(cells);
        return ask(lane -> lane.search(search).thenApply(answer -> answer.orElseThrow(RiderLanes::beingRestored)))
                .thenCompose(ranked -> spread(frontier, Math.min(4 * batch, LARGEST_BATCH)));
    }

    /** A lane knows only a zone's bounds, so it cannot tell which of the riders in them are the nearest that count. */
    private RiderLane.Search search(List<Long> cells) {
        return new RiderLane.Search(
                cells, query.from(), horizon(), query.zone() == null ? query.limit() : Integer.MAX_VALUE, now, filter);
    }

    private CompletableFuture<Void> ask(Function<RiderLane, CompletableFuture<List<Ping>>> question) {
        return Futures.each(
                        List.copyOf(lanes),
                        lane -> question.apply(lane)
                                .exceptionallyCompose(failure -> query.mayBePartial()
                                                && Futures.cause(failure) instanceof Unavailable
                                                && lanes.remove(lane)
                                                && failedLanes.incrementAndGet() < RiderLane.COUNT
                                        ? completedFuture(List.of())
                                        : failedFuture(failure)))
                .thenAccept(answers -> rank(answers.stream().flatMap(List::stream)));
    }

    /** How far off a rider may be and still belong in the answer. */
    private double horizon() {
        return best.size() < query.limit()
                ? radius
                : best.get(query.limit() - 1).meters();
    }

    /** A rider is met again at each coarser resolution, and may have moved since. */
    private void rank(Stream<Ping> more) {
        Map<UserId, Candidate> byRider = new HashMap<>();
        best.forEach(candidate -> byRider.put(candidate.ping().rider(), candidate));
        more.forEach(ping -> {
            Position position = requireNonNull(ping.location()).position();
            if (query.zone() == null || query.zone().contains(position)) {
                byRider.putIfAbsent(
                        ping.rider(), new Candidate(ping, position, Distance.meters(query.from(), position)));
            }
        });
        best = byRider.values().stream()
                .filter(candidate -> candidate.meters() <= radius)
                .sorted(Comparator.comparingDouble(Candidate::meters)
                        .thenComparing(candidate -> candidate.ping().rider()))
                .limit(query.limit())
                .toList();
    }

    private static Found found(Candidate near) {
        return new Found(
                near.ping().rider(),
                Math.round(near.meters()),
                near.position().latitude(),
                near.position().longitude(),
                near.ping().at(),
                requireNonNull(near.ping().positionAt()),
                near.ping().accuracy());
    }
}
