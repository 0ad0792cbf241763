package dev.muster.core.telemetry;

import dev.muster.core.model.UserId;
import it.unimi.dsi.fastutil.objects.Object2LongMap;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the users who do something most, in a fixed amount of memory (the Misra-Gries sketch). When every counter is taken, a
 * new user costs each of them one instead. So a count is never too high, and is too low by at most the total divided by
 * {@link #COUNTERS}. Thread-safe.
 */
public final class HeavyHitters {
    static final int COUNTERS = 256;

    /** How many periods a count is kept for, the current one included. */
    public static final int PERIODS = 5;

    private final Deque<Object2LongMap<UserId>> periods = new ArrayDeque<>(List.of(new Object2LongOpenHashMap<>()));

    public synchronized void count(UserId user) {
        Object2LongMap<UserId> counts = periods.getLast();
        if (counts.size() < COUNTERS || counts.containsKey(user)) {
            counts.mergeLong(user, 1, Long::sum);
        } else {
            counts.object2LongEntrySet().forEach(entry -> entry.setValue(entry.getLongValue() - 1));
            counts.values().removeIf((long count) -> count == 0);
        }
    }

    /** Begins a new period, and forgets the oldest. */
    public synchronized void rotate() {
        periods.add(new Object2LongOpenHashMap<>());
        if (periods.size() > PERIODS) {
            periods.remove();
        }
    }

    public synchronized Map<UserId, Long> counts() {
        Map<UserId, Long> all = new HashMap<>();
        periods.forEach(period -> period.forEach((user, count) -> all.merge(user, count, Long::sum)));
        return all;
    }
}
