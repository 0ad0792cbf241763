package dev.muster.core.bench;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.Polling;
import dev.muster.core.loop.Futures;
import dev.muster.core.node.Closer;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Fills one room over two nodes on Redis, has some members change their state at a fixed rate, and times each change to every member. */
public record RoomsBench(
        int members, int changing, int perSecond, int rounds, Duration time, Consumer<String> progress) {
    private static final Pattern SENT = Pattern.compile("\"sent\":(-?\\d+)");

    /**
     * The times from a change to a member's frame.
     *
     * @param deliveredPercent of the changes times the members. A state that is replaced within one gathering is never delivered
     * @param cpuPercent of one core, in the nodes and Redis
     */
    public record Result(
            MedianRange p50Millis,
            MedianRange p99Millis,
            MedianRange deliveredPercent,
            MedianRange cpuPercent,
            long failed) {}

    private record Round(double p50, double p99, double delivered, double cpu, long failed) {}

    /** Blocks. */
    public Result run() {
        try (Closer parts = new Closer()) {
            ServerUnderTest server = ServerUnderTest.muster(
                    parts.add(LocalRedis.single()), 2, List.of(), Map.of("node.workers", "2"), parts);
            NettyDialer dialer = parts.add(new NettyDialer());
            AtomicReference<Latencies> arrivals = new AtomicReference<>(new Latencies());
            Consumer<String> onPush = push -> SENT.matcher(push)
                    .results()
                    .forEach(sent -> requireNonNull(arrivals.get()).recordSince(Long.parseLong(sent.group(1))));
            List<BenchClient> clients = IntStream.range(0, members)
                    .mapToObj(number -> join(server, dialer, number, onPush))
                    .toList();
            IntFunction<CompletableFuture<?>> change = turn -> clients.get(turn % changing)
                    .request("{\"type\":\"join\",\"room\":\"bench\",\"state\":{\"sent\":" + System.nanoTime() + "}}");

            progress.accept("Warming up");
            FixedRateLoad.run(changing * perSecond, time.multipliedBy(2), change);
            List<Round> all = new ArrayList<>();
            for (int round = 1; round <= rounds; round++) {
                server.awaitIdle();
                progress.accept("Round " + round + " of " + rounds);
                Latencies arrived = new Latencies();
                arrivals.set(arrived);
                Duration before = server.cpu();
                FixedRateLoad.Score score = FixedRateLoad.run(changing * perSecond, time, change);
                double cpu = 100.0 * server.cpu().minus(before).toNanos() / time.toNanos();
                Polling.until(ofSeconds(2), () -> arrived.count() >= score.done() * members);
                all.add(new Round(
                        arrived.millis(50),
                        arrived.millis(99),
                        100.0 * arrived.count() / Math.max(1, score.done() * members),
                        cpu,
                        score.failed()));
            }
            return new Result(
                    MedianRange.of(all, Round::p50),
                    MedianRange.of(all, Round::p99),
                    MedianRange.of(all, Round::delivered),
                    MedianRange.of(all, Round::cpu),
                    all.stream().mapToLong(Round::failed).sum());
        }
    }

    private static BenchClient join(ServerUnderTest server, NettyDialer dialer, int number, Consumer<String> onPush) {
        String hello = Json.write(Map.of(
                "type",
                "hello",
                "token",
                server.signer().forUser(SocketUsers.user(number), ofDays(1), List.of("bench")),
                "device",
                "phone"));
        BenchClient client = Futures.join(BenchClient.connect(server.dialer(dialer, number), hello, onPush));
        Futures.join(client.request("{\"type\":\"join\",\"room\":\"bench\"}"));
        return client;
    }
}
