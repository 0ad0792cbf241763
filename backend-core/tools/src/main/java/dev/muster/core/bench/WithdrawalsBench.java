package dev.muster.core.bench;

import dev.muster.core.auth.Role;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.Polling;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Closer;
import dev.muster.core.ops.ErasureReceipt;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.sim.ClientSocket;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Measures what withdrawing tokens and erasing users cost a node on Redis, at several numbers of connections. None of
 * those connections is withdrawn or erased, so none should notice.
 *
 * @param burst how many withdrawals to send at once
 * @param time how long to measure the CPU time, with withdrawals and without
 */
public record WithdrawalsBench(
        List<Integer> connections, int burst, int erasures, Duration time, Consumer<String> progress) {
    private static final int WITHDRAWALS_PER_SECOND = 20;

    /** {@code millis} is how long it took until the last withdrawal was answered. */
    public record Burst(int sent, long failed, long millis) {}

    /**
     * The figures for one node.
     *
     * @param withdrawalCpuMicros the node's CPU time for one withdrawal, beyond what it uses with none
     * @param duringBurst from the start of the burst until the node is idle again
     */
    public record Result(
            int connections,
            long withdrawalCpuMicros,
            MedianRange erasureMillis,
            Burst burst,
            Bystanders.Report duringBurst) {}

    /** Blocks. */
    public List<Result> run() {
        return connections.stream().map(this::measure).toList();
    }

    private Result measure(int size) {
        try (Closer parts = new Closer()) {
            LocalRedis redis = parts.add(LocalRedis.single());
            BenchNode node = ServerUnderTest.startNode(redis, Map.of(), parts);
            ServerUnderTest server = ServerUnderTest.of(node, redis);
            ApiClient operator = node.apiAs(Role.OPERATOR);
            ClientSocket.Dialer dialer =
                    parts.add(new NettyDialer()).to(node.node().socket());
            progress.accept("Connecting " + size + " users");
            node.befriend(SocketUsers.friendships(size, Bystanders.FRIENDS));
            Bystanders bystanders = parts.add(new Bystanders(server, size));

            progress.accept("Warming up");
            bystanders.during(() -> withdrawSteadily(operator, "warm-up-", time.multipliedBy(2)));
            erase(node, dialer, operator, new UserId("warm-up"));
            server.awaitIdle();

            progress.accept("Measuring withdrawals");
            long cpuMicros =
                    bystanders.during(() -> cpuMicrosEach(node, operator)).result();
            progress.accept("Measuring erasures");
            List<Double> erasureMillis = bystanders
                    .during(() -> IntStream.range(0, erasures)
                            .mapToObj(number -> erase(node, dialer, operator, new UserId("erased-" + number)))
                            .toList())
                    .result();
            progress.accept("Sending " + burst + " withdrawals at once");
            Bystanders.Observed<Burst> observed = bystanders.during(() -> {
                Burst sent = withdrawAtOnce(operator);
                server.awaitIdle();
                return sent;
            });
            return new Result(size, cpuMicros, MedianRange.of(erasureMillis), observed.result(), observed.report());
        }
    }

    /** The node's CPU time with no withdrawals is measured both before and after, because the JIT compilers lower it. */
    private long cpuMicrosEach(BenchNode node, ApiClient operator) {
        double idleBefore = idleCpuShare(node);
        Duration before = node.cpu();
        long start = System.nanoTime();
        FixedRateLoad.Score score = withdrawSteadily(operator, "steady-", time);
        long elapsed = System.nanoTime() - start;
        long used = node.cpu().minus(before).toNanos();
        if (score.failed() > 0) {
            throw new Unavailable(score.failed() + " withdrawals failed at " + WITHDRAWALS_PER_SECOND + " a second.");
        }
        double idle = (idleBefore + idleCpuShare(node)) / 2;
        return Math.round((used - idle * elapsed) / 1e3 / score.done());
    }

    private double idleCpuShare(BenchNode node) {
        Duration before = node.cpu();
        long start = System.nanoTime();
        Polling.until(time.dividedBy(2), () -> false);
        return (double) node.cpu().minus(before).toNanos() / (System.nanoTime() - start);
    }

    private static FixedRateLoad.Score withdrawSteadily(ApiClient operator, String prefix, Duration time) {
        return FixedRateLoad.run(WITHDRAWALS_PER_SECOND, time, number -> withdraw(operator, prefix + number));
    }

    private Burst withdrawAtOnce(ApiClient operator) {
        long start = System.nanoTime();
        List<Boolean> failures = Futures.join(Futures.each(
                IntStream.range(0, burst).boxed().toList(),
                number -> withdraw(operator, "burst-" + number).handle((done, failure) -> failure != null)));
        return new Burst(
                burst, failures.stream().filter(failed -> failed).count(), (System.nanoTime() - start) / 1_000_000);
    }

    private static CompletableFuture<String> withdraw(ApiClient operator, String user) {
        return operator.send("POST", "/v1/ops/users/" + user + "/withdraw-tokens", null);
    }

    /** Connects a user, and returns the milliseconds that it takes to erase them. */
    private static double erase(BenchNode node, ClientSocket.Dialer dialer, ApiClient operator, UserId user) {
        Futures.join(BenchClient.connect(dialer, node.signer(), user, push -> {}));
        long start = System.nanoTime();
        String answer =
                Futures.join(operator.send("POST", "/v1/ops/users/" + user + "/erase", Map.of("confirm", user)));
        long elapsed = System.nanoTime() - start;
        ErasureReceipt receipt = Json.read(answer, ErasureReceipt.class);
        if (!receipt.complete()) {
            throw new Unavailable(receipt.headline());
        }
        return Math.round(elapsed / 1e5) / 10.0;
    }
}
