package dev.muster.console;

import dev.muster.console.screen.ScreenName;
import dev.muster.core.model.UserId;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The console's benchmarks, at 1280×720 with software rendering. {@code scripts/bench} starts a process for each. */
final class ConsoleBench {
    private static final int HOURS = 8;

    private ConsoleBench() {}

    public static void main(String... name) {
        try (ConsoleDriver console = new ConsoleDriver()) {
            System.out.println(
                    switch (name[0]) {
                        case "pan" -> MapBench.frames();
                        case "map-at-start" -> MapBench.firstPicture(console, Duration.ZERO);
                        case "map-later" -> MapBench.firstPicture(console, Duration.ofSeconds(20));
                        default -> soak(console);
                    });
        }
        System.exit(0);
    }

    /**
     * Looks for memory leaks. The console's clock is fast-forwarded without skipping any refresh, while the demo runs
     * in real time. Each simulated hour visits every screen.
     */
    private static String soak(ConsoleDriver console) {
        FastForwardLoop loop = new FastForwardLoop();
        console.open(console.launchers.demo(500), ScreenName.OVERVIEW, new UserId("tokyo-1"), loop);
        List<Long> megabytes = new ArrayList<>();
        for (int hour = 0; hour < HOURS; hour++) {
            for (ScreenName screen : ScreenName.values()) {
                console.go(screen);
                loop.advance(Duration.ofHours(1).dividedBy(ScreenName.values().length));
            }
            megabytes.add(LongStream.generate(ConsoleBench::collectedHeap)
                            .limit(5)
                            .min()
                            .orElseThrow()
                    >> 20);
        }
        return "Heap after each of " + HOURS + " simulated hours, in MB: " + megabytes;
    }

    /**
     * Returns the heap in use after a collection. Java skips a requested collection while the native renderer holds an
     * array, so call this more than once.
     */
    private static long collectedHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
