package dev.muster.core.sim;

import com.sun.management.OperatingSystemMXBean;
import dev.muster.core.loop.DaemonThreads;
import dev.muster.core.loop.Futures;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.Deflater;

/**
 * What this process can get from its machine now.
 *
 * @param freeShare the share of the cores' time that it was given when it asked for all of it
 * @param speed of one core, where 1 is a core of the machine on which the demo's size was chosen
 */
record MachinePower(int cores, double freeShare, double speed, long heapBytes) {
    private static final Duration TRIAL = Duration.ofMillis(150);

    /** The demo has no use for more. */
    private static final int MOST_TRIED = 4;

    private static final int BLOCK_BYTES = 16 << 10;
    private static final double USUAL_BLOCKS_PER_SECOND = 3_500;

    private record Work(long blocks, long cpuNanos) {}

    /** Keeps the cores busy for a moment. Where the JVM cannot tell CPU time, the machine counts as idle and usual. */
    static MachinePower measure() {
        int cores = Runtime.getRuntime().availableProcessors();
        long heap = Runtime.getRuntime().maxMemory();
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        if (!(ManagementFactory.getOperatingSystemMXBean() instanceof OperatingSystemMXBean system)
                || !threads.isCurrentThreadCpuTimeSupported()) {
            return new MachinePower(cores, 1, 1, heap);
        }
        int tried = Math.min(cores, MOST_TRIED);
        // The whole process's time is counted, since its window is starting meanwhile.
        long cpuBefore = system.getProcessCpuTime();
        long began = System.nanoTime();
        List<Work> done = Futures.join(Futures.all(Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> compressUntil(began + TRIAL.toNanos(), threads),
                        task -> DaemonThreads.named("trial").newThread(task).start()))
                .limit(tried)
                .toList()));
        double given = (double) (system.getProcessCpuTime() - cpuBefore) / (System.nanoTime() - began);
        long cpuNanos = done.stream().mapToLong(Work::cpuNanos).sum();
        double perSecond = done.stream().mapToLong(Work::blocks).sum() * 1e9 / Math.max(1, cpuNanos);
        return new MachinePower(cores, Math.min(1, given / tried), perSecond / USUAL_BLOCKS_PER_SECOND, heap);
    }

    /** Compression is native code, so its speed does not depend on what the JVM has compiled so far. */
    private static Work compressUntil(long endNanos, ThreadMXBean threads) {
        byte[] block = new byte[BLOCK_BYTES];
        for (int i = 0; i < block.length; i++) {
            block[i] = (byte) ((i * i) >> 9);
        }
        byte[] compressed = new byte[2 * BLOCK_BYTES];
        Deflater deflater = new Deflater();
        long cpuBefore = threads.getCurrentThreadCpuTime();
        long blocks = 0;
        do {
            deflater.reset();
            deflater.setInput(block);
            deflater.finish();
            blocks += deflater.deflate(compressed) > 0 ? 1 : 0;
        } while (System.nanoTime() - endNanos < 0);
        deflater.end();
        return new Work(blocks, threads.getCurrentThreadCpuTime() - cpuBefore);
    }
}
