package dev.muster.core.bench;

import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Cause;
import dev.muster.core.node.Closer;
import dev.muster.core.sim.ClientSocket;
import dev.muster.core.text.Durations;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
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
            Replies replies = new Replies();
            List<ClientSocket> sockets = new ArrayList<>(devices);

            while (sockets.size() < devices) {
                if (sockets.size() % (100 * AT_ONCE) == 0) {
                    progress.accept("Connected " + sockets.size());
                }
                Futures.join(Futures.each(
                        IntStream.range(sockets.size(), Math.min(devices, sockets.size() + AT_ONCE))
                                .boxed()
                                .toList(),
                        number -> {
                            sockets.add(fleet.dialers().get(0).dial(replies));
                            return replies.request(
                                    sockets.get(number), BenchNode.hello(fleet.signer(), SocketUsers.user(number)));
                        }));
            }
            int perSecond = Math.max(1, (int) (devices / HEARTBEAT_INTERVAL.toSeconds()));
            IntFunction<CompletableFuture<?>> heartbeat =
                    turn -> replies.request(sockets.get(turn % devices), HEARTBEAT_FRAME);
            // So far only pongs have renewed the leases, so the heartbeat code is not compiled yet.
            progress.accept("Warming up");
            FixedRateLoad.run(perSecond, HEARTBEAT_INTERVAL, heartbeat);
            progress.accept("Measuring for " + Durations.words(time));
            Duration cpu = fleet.nodesCpu();
            FixedRateLoad.Score score = FixedRateLoad.run(perSecond, time, heartbeat);
            double micros = fleet.nodesCpu().minus(cpu).toNanos() / 1e3 / Math.max(1, score.done());
            long lost = replies.closed.get() + fleet.telemetry().total(Cause.EXPIRED);
            return new Result(
                    devices, Runtime.getRuntime().maxMemory() >> 20, (heap() - empty) / devices, micros, score, lost);
        }
    }

    private static long heap() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }

    /** One listener for all the sockets. A single loop serves them, so replies come in the order of the requests. */
    private static final class Replies implements ClientSocket.Listener {
        final Queue<CompletableFuture<Void>> awaited = new ConcurrentLinkedQueue<>();
        final AtomicLong closed = new AtomicLong();

        CompletableFuture<Void> request(ClientSocket socket, String frame) {
            CompletableFuture<Void> answer = new CompletableFuture<>();
            awaited.add(answer);
            socket.send(frame);
            return answer;
        }

        @Override
        public void received(String text) {
            awaited.remove().complete(null);
        }

        @Override
        public void closed(int code, String reason) {
            closed.incrementAndGet();
        }
    }
}
