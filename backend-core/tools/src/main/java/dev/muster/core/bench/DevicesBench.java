package dev.muster.core.bench;

import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Cause;
import dev.muster.core.node.Closer;
import dev.muster.core.text.Durations;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Connects devices to an embedded engine in this process, with no sockets, and has each send heartbeats at the usual
 * interval.
 */
public record DevicesBench(int devices, Duration time, Consumer<String> progress) {
    private static final int AT_ONCE = 1_000;
    private static final Duration HEARTBEAT_INTERVAL = ofSeconds(30);
    private static final String HEARTBEAT_FRAME = "{\"type\":\"heartbeat\"}";

    /**
     * The CPU time and the heap are the whole process's, including the load generator. {@code lost} counts leases that
     * ran out, and connections that were closed.
     */
    public record Result(
            int devices,
            long maxHeapMegabytes,
            long bytesEach,
            double cpuMicros,
            FixedRateLoad.Score score,
            long lost) {}

    /** Blocks. */
    public Result run() {
        try (Closer parts = new Closer()) {
            EmbeddedFleet fleet =
                    new EmbeddedFleet(List.of("bench"), Map.of("limits.connections", "" + devices), parts);
            long empty = heap();
            List<BenchClient> clients = new ArrayList<>(devices);

            while (clients.size() < devices) {
                if (clients.size() % (100 * AT_ONCE) == 0) {
                    progress.accept("Connected " + clients.size());
                }
                clients.addAll(Futures.join(Futures.each(
                        IntStream.range(clients.size(), Math.min(devices, clients.size() + AT_ONCE))
                                .boxed()
                                .toList(),
                        number -> BenchClient.connect(
                                fleet.dialers().get(0), fleet.signer(), SocketUsers.user(number), push -> {}))));
            }
            int perSecond = Math.max(1, (int) (devices / HEARTBEAT_INTERVAL.toSeconds()));
            IntFunction<CompletableFuture<?>> heartbeat =
                    turn -> clients.get(turn % devices).request(HEARTBEAT_FRAME);
            // So far only pongs have renewed the leases, so the heartbeat code is not compiled yet.
            progress.accept("Warming up");
            FixedRateLoad.run(perSecond, HEARTBEAT_INTERVAL, heartbeat);
            progress.accept("Measuring for " + Durations.words(time));
            Duration cpu = fleet.nodesCpu();
            FixedRateLoad.Score score = FixedRateLoad.run(perSecond, time, heartbeat);
            double micros = fleet.nodesCpu().minus(cpu).toNanos() / 1e3 / Math.max(1, score.done());
            long bytesEach = (heap() - empty) / devices;
            long lost = clients.stream().filter(BenchClient::isClosed).count()
                    + fleet.telemetry().total(Cause.EXPIRED);
            return new Result(devices, Runtime.getRuntime().maxMemory() >> 20, bytesEach, micros, score, lost);
        }
    }

    private static long heap() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }
}
