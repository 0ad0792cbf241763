package dev.muster.core.bench;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.Polling;
import dev.muster.core.node.Closer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Compares the CPU time of a change of presence with events on and off, and times each event to a webhook in this process.
 * Each side is two nodes on a Redis of their own, and they take turns.
 */
public record EventsBench(int users, int rounds, Duration time, Consumer<String> progress) {
    private static final int WARM_UP_ROUNDS = 6;

    /**
     * One kind of change.
     *
     * @param watchers how many connections are pushed each change
     * @param offMicros for a change, in the nodes and their Redis, as is {@code onMicros}
     * @param p99Millis from a change to its event's arrival
     * @param lost changes that failed, or whose event did not arrive
     */
    public record Result(
            int watchers,
            MedianRange offMicros,
            MedianRange onMicros,
            MedianRange ratio,
            MedianRange p99Millis,
            long lost) {}

    private record Round(double off, double on, double p99Millis, long lost) {}

    private record Side(ServerUnderTest server, SocketUsers users) {}

    /** Blocks. */
    public List<Result> run() {
        try (Closer parts = new Closer()) {
            AtomicReference<Latencies> arrivals = new AtomicReference<>(new Latencies());
            Side off = side(Map.of(), parts);
            Side on = side(Map.of("events.webhook", receiver(arrivals, parts)), parts);
            Result unwatched = measure(0, off, on, arrivals);
            Stream.of(off, on).forEach(side -> side.users().watch());
            return List.of(measure(SocketUsers.WATCHES, off, on, arrivals), unwatched);
        }
    }

    private Side side(Map<String, String> settings, Closer parts) {
        ServerUnderTest server = ServerUnderTest.muster(
                parts.add(LocalRedis.single()),
                2,
                SocketUsers.friendships(users, 2 * SocketUsers.WATCHES),
                settings,
                parts);
        return new Side(server, parts.add(new SocketUsers(server, users).withLaptops(server)));
    }

    /** Returns its URL. */
    private static String receiver(AtomicReference<Latencies> arrivals, Closer parts) {
        return BenchWebhook.start(
                (event, arrived) -> {
                    if (event.type().equals("presence")) {
                        requireNonNull(arrivals.get()).record(Duration.between(event.at(), arrived));
                    }
                },
                parts);
    }

    private Result measure(int watchers, Side off, Side on, AtomicReference<Latencies> arrivals) {
        progress.accept("Warming up with " + watchers + " watchers");
        AtomicInteger offTurns = new AtomicInteger();
        AtomicInteger onTurns = new AtomicInteger();
        Supplier<CompletableFuture<Void>> changeOff = () -> change(off, watchers, offTurns.getAndIncrement());
        Supplier<CompletableFuture<Void>> changeOn = () -> change(on, watchers, onTurns.getAndIncrement());
        Stream.of(changeOff, changeOn)
                .forEach(change -> SaturatingLoad.run(users / 5, time.multipliedBy(WARM_UP_ROUNDS), change::get));
        // As in the benchmark of changes, each user changes every ten seconds.
        int perSecond = users / 10;
        Stream.of(changeOff, changeOn)
                .forEach(change -> FixedRateLoad.run(perSecond, time.multipliedBy(2), any -> change.get()));
        Stream.of(off, on).forEach(side -> side.server().awaitIdle());

        List<Round> all = new ArrayList<>();
        for (int round = 1; round <= rounds; round++) {
            progress.accept("Round " + round + " of " + rounds);
            Duration offBefore = off.server().cpu();
            FixedRateLoad.Score without = FixedRateLoad.run(perSecond, time, any -> changeOff.get());
            Duration offCpu = off.server().cpu().minus(offBefore);

            Latencies arrived = new Latencies();
            arrivals.set(arrived);
            Duration onBefore = on.server().cpu();
            FixedRateLoad.Score with = FixedRateLoad.run(perSecond, time, any -> changeOn.get());
            Polling.until(ofSeconds(10), () -> arrived.count() >= with.done());
            Duration onCpu = on.server().cpu().minus(onBefore);
            all.add(new Round(
                    microsEach(offCpu, without),
                    microsEach(onCpu, with),
                    arrived.millis(99),
                    without.failed() + with.failed() + Math.max(0, with.done() - arrived.count())));
        }
        return new Result(
                watchers,
                MedianRange.of(all, Round::off),
                MedianRange.of(all, Round::on),
                MedianRange.of(all, round -> round.on() / round.off()),
                MedianRange.of(all, Round::p99Millis),
                all.stream().mapToLong(Round::lost).sum());
    }

    private static CompletableFuture<Void> change(Side side, int watchers, int turn) {
        return watchers == 0
                ? side.users().changeStateUnwatched(turn)
                : side.users().changeState(turn);
    }

    private static double microsEach(Duration cpu, FixedRateLoad.Score score) {
        return cpu.toNanos() / 1e3 / Math.max(1, score.done());
    }
}
