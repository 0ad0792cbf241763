package dev.muster.core.bench;

import static java.time.Duration.ofSeconds;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Closer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds how many sessions a second one node on Redis can complete, and then offers it multiples of that. The node is
 * left to fall idle between steps.
 *
 * @param online how many further users stay online for the sessions to watch; 0 to have them watch the bystanders, whom the node watches already
 * @param users how many users the sessions take turns among
 * @param knownPeak the sessions a second to take as the peak, or null to search for it
 * @param time how long each step lasts, in the search and afterwards
 * @param timeout how long after it was due a session gives up
 */
public record OverloadBench(
        int bystanders,
        int online,
        int users,
        @Nullable Integer knownPeak,
        List<Double> multiples,
        Duration warmUp,
        Duration time,
        Duration timeout,
        CpuAffinity cpus,
        Consumer<String> progress) {
    private static final int FIRST_RATE = 50;
    private static final double RAISE = 1.2;
    private static final double BACK_OFF = 0.7;
    private static final double SEARCH_FROM = 0.6;
    private static final double SEARCH_RAISE = 1.1;

    /** The share of a rate that the node must complete to count as keeping up. */
    private static final double KEEPING_UP = 0.95;

    /** The CPU figures are shares of one core, from the step's start until its last session has ended. */
    public record Step(
            double multiple,
            SessionLoad.Score sessions,
            Bystanders.Report bystanders,
            long nodeCpuPercent,
            long generatorCpuPercent) {}

    /** {@code endedEarly} says why steps are missing, such as that the node has died. */
    public record Result(
            long peakPerSecond, List<Step> steps, @Nullable String endedEarly) {}

    /** Blocks. */
    public Result run() {
        try (Closer parts = new Closer()) {
            LocalRedis redis = parts.add(LocalRedis.single());
            BenchNode node = ServerUnderTest.startNode(redis, Map.of(), parts);
            ServerUnderTest server = ServerUnderTest.of(node, redis);
            cpus.apply(server.pids(), ProcessHandle.current().pid());
            progress.accept("Connecting the bystanders");
            node.befriend(SocketUsers.friendships(bystanders, Bystanders.FRIENDS));
            List<List<UserId>> lists = watchLists();
            node.befriend(SessionLoad.friendships(users, lists));
            parts.add(new SocketUsers(server, bystanders, online));
            Rig rig = new Rig(
                    node,
                    server,
                    parts.add(new Bystanders(server, bystanders)),
                    parts.add(new SessionLoad(node.node().socket(), node.signer(), users, lists, timeout)));

            progress.accept("Warming up");
            int warmRate = rig.bystanders().during(() -> warmUp(rig.load())).result();
            long peak = knownPeak == null ? findPeak(rig, warmRate) : knownPeak;
            List<Step> steps = new ArrayList<>();
            try {
                for (double multiple : multiples) {
                    int rate = (int) Math.max(1, Math.round(peak * multiple));
                    progress.accept("Offering " + rate + " sessions a second, " + multiple + " times the peak");
                    steps.add(step(rig, multiple, rate));
                }
                return new Result(peak, steps, null);
            } catch (Unavailable e) {
                progress.accept("The remaining steps are left out: " + Futures.message(e));
                return new Result(peak, steps, Futures.message(e));
            }
        }
    }

    /** No two lists of the further users overlap, so a session's users are nearly always new to the node. */
    private List<List<UserId>> watchLists() {
        return online == 0
                ? IntStream.range(0, bystanders)
                        .mapToObj(number -> SocketUsers.after(number, bystanders))
                        .toList()
                : Futures.batches(
                        IntStream.range(bystanders, bystanders + online - online % SocketUsers.WATCHES)
                                .mapToObj(SocketUsers::user)
                                .toList(),
                        SocketUsers.WATCHES);
    }

    private record Rig(BenchNode node, ServerUnderTest server, Bystanders bystanders, SessionLoad load) {}

    /** Keeps the rate near what the node can do while the JIT compilers work. Returns the last rate that it kept up with. */
    private int warmUp(SessionLoad load) {
        int most = knownPeak == null ? Integer.MAX_VALUE : knownPeak;
        int rate = Math.min(FIRST_RATE, most);
        int kept = rate;
        long start = System.nanoTime();
        while (System.nanoTime() - start < warmUp.toNanos()) {
            boolean keptUp = load.run(rate, ofSeconds(1)).completedPerSecond() >= rate * BACK_OFF;
            kept = keptUp ? rate : kept;
            rate = Math.min(most, (int) Math.ceil(rate * (keptUp ? RAISE : BACK_OFF)));
        }
        return kept;
    }

    /** Raises the rate until the node falls behind twice in a row, and returns the most that it completed a second. */
    private long findPeak(Rig rig, int warmRate) {
        long peak = 0;
        int rate = (int) Math.ceil(warmRate * SEARCH_FROM);
        for (int behind = 0; behind < 2; rate = (int) Math.ceil(rate * SEARCH_RAISE)) {
            long completed = step(rig, 0, rate).sessions().completedPerSecond();
            progress.accept("Finding the peak: " + completed + " of " + rate + " sessions a second completed");
            peak = Math.max(peak, completed);
            behind = completed < rate * KEEPING_UP ? behind + 1 : 0;
        }
        if (peak == 0) {
            throw new Unavailable("The node completed no session.");
        }
        return peak;
    }

    private Step step(Rig rig, double multiple, int rate) {
        rig.server().awaitIdle();
        rig.bystanders().reconnectIfClosed();
        Bystanders.Observed<Offered> observed = rig.bystanders().during(() -> offer(rig, rate));
        Offered offered = observed.result();
        return new Step(multiple, offered.score(), observed.report(), offered.nodeCpu(), offered.generatorCpu());
    }

    private record Offered(SessionLoad.Score score, long nodeCpu, long generatorCpu) {}

    private Offered offer(Rig rig, int rate) {
        long self = ProcessHandle.current().pid();
        Duration node = rig.node().cpu();
        Duration generator = ProcessUsage.cpuOf(self);
        long start = System.nanoTime();
        SessionLoad.Score score = rig.load().run(rate, time);
        long elapsed = System.nanoTime() - start;
        return new Offered(
                score,
                100 * rig.node().cpu().minus(node).toNanos() / elapsed,
                100 * ProcessUsage.cpuOf(self).minus(generator).toNanos() / elapsed);
    }
}
