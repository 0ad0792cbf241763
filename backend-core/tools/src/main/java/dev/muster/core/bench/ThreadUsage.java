package dev.muster.core.bench;

import dev.muster.core.model.Unavailable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A node's CPU time by kind of thread, in nanoseconds. It needs Linux's {@code /proc}. The JIT compilers are left out, since they
 * stop once a node is warm.
 *
 * @param workers by the name of each thread that holds connections
 * @param single the threads that exist once, however many workers there are
 * @param pooled the rest, of which there are more with more cores: the collector's, SQLite's readers, and those that sum up reports
 */
record ThreadUsage(Map<String, Long> workers, long single, long pooled) {
    /** The system keeps the first 15 characters of a thread's name. */
    private static final Pattern WORKER = Pattern.compile("muster-w\\d+-.*");

    private static final Pattern COMPILER = Pattern.compile("C[12] Compiler.*|Sweeper.*");
    private static final Pattern POOLED =
            Pattern.compile("GC Thread.*|G1 (Conc|Refine).*|muster-sqlite-r.*|muster-backgr.*");

    /** With one worker, the main loop is that worker. */
    static ThreadUsage of(long pid, boolean oneWorker) {
        Map<String, Long> workers = new TreeMap<>();
        long single = 0;
        long pooled = 0;
        for (Map.Entry<String, Long> thread : byName(pid).entrySet()) {
            String name = thread.getKey();
            if (oneWorker ? name.equals("muster-bench") : WORKER.matcher(name).matches()) {
                workers.put(name, thread.getValue());
            } else if (POOLED.matcher(name).matches()) {
                pooled += thread.getValue();
            } else if (!COMPILER.matcher(name).matches()) {
                single += thread.getValue();
            }
        }
        return new ThreadUsage(workers, single, pooled);
    }

    ThreadUsage since(ThreadUsage earlier) {
        Map<String, Long> used = new TreeMap<>(workers);
        used.replaceAll((name, nanos) -> nanos - earlier.workers.getOrDefault(name, 0L));
        return new ThreadUsage(used, single - earlier.single, pooled - earlier.pooled);
    }

    long total() {
        return single
                + pooled
                + workers.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The busiest worker's time, as a multiple of their average. */
    double busiestWorker() {
        LongSummaryStatistics all =
                workers.values().stream().mapToLong(Long::longValue).summaryStatistics();
        return all.getMax() / all.getAverage();
    }

    private static Map<String, Long> byName(long pid) {
        Map<String, Long> used = new HashMap<>();
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc", Long.toString(pid), "task"))) {
            for (Path thread : threads) {
                try {
                    used.merge(
                            Files.readString(thread.resolve("comm")).strip(),
                            Long.parseLong(Files.readString(thread.resolve("schedstat"))
                                    .split(" ", 2)[0]),
                            Long::sum);
                } catch (NoSuchFileException ended) {
                    // It has ended since it was listed.
                }
            }
        } catch (IOException e) {
            throw new Unavailable("The threads of process " + pid + " cannot be read. This needs Linux.", e);
        }
        return used;
    }
}
