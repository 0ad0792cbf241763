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

/** Connects devices to an embedded engine in this process, with no sockets, and has each beat as often as it is asked to. */
public record DevicesBench(int devices, Duration time, Consumer<String> progress) {
    private static final int AT_ONCE = 1_000;
    private static final Duration HEARTBEAT = ofSeconds(30);
    private static final String BEAT = "{\"type\":\"heartbeat\"}";

    /** The CPU time and the heap are the whole process's, with the load. {@code lost} counts leases that ran out, and connections that were closed. */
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
            EmbeddedFleet rig = new EmbeddedFleet(List.of("bench"), Map.of("limits.connections", "" + devices), parts);
            long empty = heap();
            Answers answers = new Answers();
            List<ClientSocket> lines = new ArrayList<>(devices);

            while (lines.size() < devices) {
                if (lines.size() % (100 * AT_ONCE) == 0) {
                    progress.accept("Connected " + lines.size());
                }
                Futures.join(Futures.each(
                        IntStream.range(lines.size(), Math.min(devices, lines.size() + AT_ONCE))
                                .boxed()
                                .toList(),
                        number -> {
                            lines.add(rig.dialers().get(0).dial(answers));
                            return answers.to(
                                    lines.get(number), BenchNode.hello(rig.signer(), SocketUsers.user(number)));
                        }));
            }
            int perSecond = Math.max(1, (int) (devices / HEARTBEAT.toSeconds()));
            IntFunction<CompletableFuture<?>> beat = turn -> answers.to(lines.get(turn % devices), BEAT);
            // While it filled, the devices lived on their pongs.
            progress.accept("Warming up");
            FixedRateLoad.run(perSecond, HEARTBEAT, beat);
            progress.accept("Measuring for " + Durations.words(time));
            Duration cpu = rig.nodesCpu();
            FixedRateLoad.Score score = FixedRateLoad.run(perSecond, time, beat);
            double micros = rig.nodesCpu().minus(cpu).toNanos() / 1e3 / Math.max(1, score.done());
            long lost = answers.closed.get() + rig.telemetry().total(Cause.EXPIRED);
            return new Result(
                    devices, Runtime.getRuntime().maxMemory() >> 20, (heap() - empty) / devices, micros, score, lost);
        }
    }

    private static long heap() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }

    /** One listener for all the lines. One loop answers them, in the order that they asked. */
    private static final class Answers implements ClientSocket.Listener {
        final Queue<CompletableFuture<Void>> awaited = new ConcurrentLinkedQueue<>();
        final AtomicLong closed = new AtomicLong();

        CompletableFuture<Void> to(ClientSocket socket, String frame) {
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
