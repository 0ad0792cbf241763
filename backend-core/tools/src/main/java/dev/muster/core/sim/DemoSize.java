package dev.muster.core.sim;

import dev.muster.core.model.Refusal;
import java.util.Locale;

/**
 * How many users the demo has.
 *
 * @param why completes a sentence that begins with the number: "sized for 2 cores"
 */
public record DemoSize(int users, String why) {
    private static final int MOST = 20_000;
    private static final int FEWEST = 1_000;
    private static final int STEP = 500;

    /** At rest these take about a fifth of a core, which leaves room for the window, a drill, and the week. */
    private static final int USERS_PER_CORE = 5_000;

    /** For the window, the map and the week. */
    private static final long OTHER_HEAP_BYTES = 320L << 20;

    /** Twice what a user keeps alive, so that the collector has room. */
    private static final long HEAP_BYTES_PER_USER = 32L << 10;

    /** Below this share of its usual power, the machine is said to be busy or slow. */
    private static final double NOTICED_BELOW = 0.75;

    /** Refuses a number that the heap could not hold. */
    public static DemoSize chosen(int users) {
        long heap = Runtime.getRuntime().maxMemory();
        if (users < 1) {
            throw Refusal.badInput("--users must be 1 or more.");
        } else if (users > Math.max(FEWEST, fitIn(heap))) {
            throw Refusal.badInput(String.format(
                    Locale.US,
                    "%,d users need a heap of about %d MB, and this one has %d MB. Choose fewer, or set JAVA_OPTS=-Xmx%2$dm.",
                    users,
                    ((OTHER_HEAP_BYTES + users * HEAP_BYTES_PER_USER) >> 20) * 11 / 10,
                    heap >> 20));
        }
        return new DemoSize(users, "as asked");
    }

    /** Measures this machine, which blocks for a moment. */
    public static DemoSize forThisMachine() {
        return of(MachinePower.measure());
    }

    static DemoSize of(MachinePower machine) {
        double usable = machine.cores()
                * Math.min(1, machine.freeShare() / NOTICED_BELOW)
                * Math.min(1, machine.speed() / NOTICED_BELOW);
        long byCpu = Math.round(usable * USERS_PER_CORE);
        long byHeap = fitIn(machine.heapBytes());
        int users = (int) Math.max(FEWEST, Math.min(MOST, Math.min(byCpu, byHeap)) / STEP * STEP);
        if (byHeap < Math.min(MOST, byCpu)) {
            return new DemoSize(users, "sized for a heap of " + (machine.heapBytes() >> 20) + " MB");
        }
        String state = machine.freeShare() < NOTICED_BELOW ? " busy" : machine.speed() < NOTICED_BELOW ? " slow" : "";
        return new DemoSize(
                users, "sized for " + machine.cores() + state + (machine.cores() == 1 ? " core" : " cores"));
    }

    /** Returns such as "10,000 simulated users, sized for 2 cores". */
    public String words() {
        return RunningDrill.counted(users, "simulated user") + ", " + why;
    }

    private static long fitIn(long heapBytes) {
        return (heapBytes - OTHER_HEAP_BYTES) / HEAP_BYTES_PER_USER;
    }
}
