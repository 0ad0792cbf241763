package dev.muster.core.report;

import dev.muster.core.fleet.RosterStore;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.DeviceLease;
import dev.muster.core.presence.Presence;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The part of a node's report that needs a pass over every lease. */
record LeaseCensus(
        long takenNanos,
        int leases,
        AccountSample accounts,
        List<Long> timeLeft,
        List<RosterStore.ConnectedDevice> overdue) {
    private static final int MAX_OVERDUE = 100;

    /**
     * A census stays fresh for a second for each 5,000 leases, so that it takes the same share of the loop at any size.
     */
    private static final long FRESH_NANOS_PER_LEASE = 200_000;

    static LeaseCensus of(Presence presence, long nowNanos) {
        Map<UserId, State> accounts = new HashMap<>(2 * presence.leases().size());
        long[] timeLeft = new long[Reporter.TIME_LEFT_STEPS];
        Duration lease = presence.settings().lease();
        Duration overdueBelow = lease.minus(presence.settings().lateAfter());
        Map<DeviceLease, Duration> overdue = new LinkedHashMap<>();
        for (DeviceLease held : presence.leases()) {
            Duration left = held.left();
            accounts.merge(held.claim().user(), held.state(), State::with);
            timeLeft[(int) Math.min(timeLeft.length - 1, left.toNanos() * timeLeft.length / lease.toNanos())]++;
            if (left.compareTo(overdueBelow) < 0) {
                overdue.put(held, left);
            }
        }
        return new LeaseCensus(
                nowNanos,
                presence.leases().size(),
                AccountSample.of(accounts),
                Arrays.stream(timeLeft).boxed().toList(),
                overdue.entrySet().stream()
                        .sorted(Map.Entry.comparingByValue())
                        .limit(MAX_OVERDUE)
                        .map(late -> late.getKey().claim().entry())
                        .toList());
    }

    /** Returns this census, or a new one if this is old or the number of leases has changed by 5%. */
    LeaseCensus refreshed(Presence presence, long nowNanos) {
        boolean stands = nowNanos - takenNanos < leases * FRESH_NANOS_PER_LEASE
                && Math.abs(presence.leases().size() - leases) <= leases / 20;
        return stands ? this : of(presence, nowNanos);
    }
}
