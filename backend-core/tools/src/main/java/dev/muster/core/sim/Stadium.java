package dev.muster.core.sim;

import dev.muster.core.auth.TokenSigner;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.Forecast;
import dev.muster.core.people.Friendship;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/**
 * A crowd within 300 m, each with the same number of friends there, sharing exactly and moving. Positions are sent at a
 * fixed rate without waiting for replies. Each push is timed from when its position was due to be sent, so that a stall
 * shows in the latency.
 */
public final class Stadium {
    /** In Barcelona, well inside one cell. */
    public static final Position CENTRE = new Position(41.3809, 2.1228);

    private static final double SEATS_WITHIN_METERS = 280;
    private static final double SWAY_METERS = 20;
    private static final int ARRIVING_AT_ONCE = 250;
    private static final int MAX_ATTEMPTS = 30;
    private static final Duration TICK = Duration.ofMillis(2);
    private static final long SEED = 1;

    /**
     * What happened to the positions (fixes) that were sent during one measurement.
     *
     * @param seen how many times one of them reached a friend; {@code fixes × friends} if none was lost
     * @param frames every nearby frame that arrived meanwhile
     */
    public record Score(long fixes, long seen, long frames, long problems, Histogram delayMicros) {}

    private final List<Spectator> spectators = new ArrayList<>();

    /**
     * Spectator {@code i} is a friend of each spectator {@code i + offset}. Offsets come in opposite pairs, so
     * friendship is mutual.
     */
    private final int[] offsets;

    private final Duration interval;
    private final Loop loop;
    private final RandomGenerator random = new SplittableRandom(SEED);
    private final Recorder delays = new Recorder(2);
    private final LongAdder frames = new LongAdder();
    private final LongAdder problems = new LongAdder();
    private final LongAdder scored = new LongAdder();
    private Loop.Timer next = Loop.Timer.NONE;
    private long startNanos;
    private long movesDue;
    private boolean scoring;

    public Stadium(Forecast.Crowd crowd, Loop loop) {
        if (crowd.friends() % 2 != 0) {
            throw Refusal.badInput("In the stadium everybody has an even number of friends.");
        }
        this.loop = loop;
        interval = Duration.ofMillis(Math.round(crowd.intervalSeconds() * 1000));
        offsets = crowd.friends() == 0
                ? new int[0]
                : random.ints(1, (crowd.people() + 1) / 2)
                        .distinct()
                        .limit(crowd.friends() / 2)
                        .flatMap(offset -> IntStream.of(offset, crowd.people() - offset))
                        .sorted()
                        .toArray();
        for (int number = 0; number < crowd.people(); number++) {
            double meters = SEATS_WITHIN_METERS * Math.sqrt(random.nextDouble());
            double angle = random.nextDouble(2 * Math.PI);
            int self = number;
            spectators.add(new Spectator(
                    number,
                    Population.shifted(CENTRE, meters * Math.cos(angle), meters * Math.sin(angle)),
                    offsets.length,
                    friend -> friendIndex(friend, self),
                    frames,
                    problems,
                    this::recordDelivery));
        }
    }

    public List<Friendship> friendships() {
        return IntStream.range(0, spectators.size())
                .boxed()
                .flatMap(number -> Arrays.stream(offsets, 0, offsets.length / 2)
                        .mapToObj(offset -> new Friendship(
                                Spectator.id(number), Spectator.id((number + offset) % spectators.size()))))
                .toList();
    }

    /** Connects the spectators, each of whom starts moving on arrival. Completes when all have arrived. */
    public CompletableFuture<Void> fill(List<ClientSocket.Dialer> nodes, TokenSigner signer) {
        return loop.call(() -> {
            startNanos = loop.clock().nanos();
            next = loop.every(TICK, this::moveThoseDue);
            return Futures.inBatches(
                    spectators,
                    ARRIVING_AT_ONCE,
                    spectator -> seat(spectator, nodes.get(random.nextInt(nodes.size())), signer, 1));
        });
    }

    /** A node that has just started may shed some of the first arrivals. They come back, as real clients do. */
    private CompletableFuture<Void> seat(
            Spectator spectator, ClientSocket.Dialer node, TokenSigner signer, int attempt) {
        return loop.on(spectator.arrive(node, signer))
                .exceptionallyCompose(refusal -> attempt == MAX_ATTEMPTS
                        ? CompletableFuture.failedFuture(refusal)
                        : loop.after(Duration.ofSeconds(1))
                                .thenCompose(waited -> seat(spectator, node, signer, attempt + 1)));
    }

    /** Measures the positions sent during {@code time}, and waits {@code grace} more for their pushes. */
    public CompletableFuture<Score> score(Duration time, Duration grace) {
        return loop.call(() -> {
                    Stream.of(frames, problems, scored).forEach(LongAdder::reset);
                    delays.reset();
                    scoring = true;
                    return loop.after(time);
                })
                .thenCompose(over -> {
                    scoring = false;
                    long framesInTime = frames.sum();
                    return loop.after(grace).thenApply(graceOver -> {
                        Histogram seen = delays.getIntervalHistogram();
                        return new Score(scored.sum(), seen.getTotalCount(), framesInTime, problems.sum(), seen);
                    });
                });
    }

    public CompletableFuture<Void> empty() {
        return loop.call(() -> {
            next.cancel();
            return Futures.inBatches(spectators, ARRIVING_AT_ONCE, spectator -> {
                spectator.leave();
                return loop.after(Duration.ofMillis(50));
            });
        });
    }

    /** Returns the index of {@code friend} among a spectator's friends, or a negative number for a stranger. */
    private int friendIndex(int friend, int spectator) {
        return Arrays.binarySearch(offsets, Math.floorMod(friend - spectator, spectators.size()));
    }

    /** Records the latency of a position that has just reached one of its sender's friends. */
    private void recordDelivery(int sender, double latitude) {
        spectators
                .get(sender)
                .dueNanosOf(latitude)
                .ifPresent(due -> delays.recordValue(Math.max(0, loop.clock().nanos() - due) / 1000));
    }

    private void moveThoseDue() {
        // Moves are small: a node expects fast movers to report sooner, and would expire their positions too early.
        double sway = Math.min(SWAY_METERS, interval.toMillis() / 1e3);
        double nanosApart = (double) interval.toNanos() / spectators.size();
        for (long now = loop.clock().nanos(); startNanos + movesDue * nanosApart <= now; movesDue++) {
            Spectator spectator = spectators.get((int) (movesDue % spectators.size()));
            if (spectator.isSeated()) {
                double angle = random.nextDouble(2 * Math.PI);
                spectator.move(
                        sway * Math.cos(angle),
                        sway * Math.sin(angle),
                        startNanos + Math.round(movesDue * nanosApart),
                        scoring);
                scored.add(scoring ? 1 : 0);
            }
        }
    }
}
