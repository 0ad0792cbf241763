package dev.muster.core.report;

import dev.muster.core.fleet.RosterStore;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.DeviceLease;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.PresenceSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The part of a node's report that needs a pass over every lease. */
record LeaseCensus(AccountSample accounts, List<Long> timeLeft, List<RosterStore.ConnectedDevice> overdue) {
    private static final int MAX_OVERDUE = 100;

    /** One worker's leases. Its loop only copies them, and the sums are made on another thread. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared, and a list would box each time.
    record Copy(LeaseStore.Claim[] claims, State[] states, long[] leftNanos) {

        static Copy of(Collection<DeviceLease> leases) {
            Copy copy =
                    new Copy(new LeaseStore.Claim[leases.size()], new State[leases.size()], new long[leases.size()]);
            int i = 0;
            for (DeviceLease lease : leases) {
                copy.claims[i] = lease.claim();
                copy.states[i] = lease.state();
                copy.leftNanos[i++] = lease.left().toNanos();
            }
            return copy;
        }
    }

    static LeaseCensus of(List<Copy> workers, PresenceSettings settings) {
        Map<UserId, State> accounts = new HashMap<>();
        long[] timeLeft = new long[Reporter.TIME_LEFT_STEPS];
        long lease = settings.lease().toNanos();
        long overdueBelow = lease - settings.lateAfter().toNanos();
        List<Map.Entry<LeaseStore.Claim, Long>> overdue = new ArrayList<>();
        for (Copy copy : workers) {
            for (int i = 0; i < copy.claims.length; i++) {
                long left = copy.leftNanos[i];
                accounts.merge(copy.claims[i].user(), copy.states[i], State::with);
                timeLeft[(int) Math.min(timeLeft.length - 1, left * timeLeft.length / lease)]++;
                if (left < overdueBelow) {
                    overdue.add(Map.entry(copy.claims[i], left));
                }
            }
        }
        return new LeaseCensus(
                AccountSample.of(accounts),
                Arrays.stream(timeLeft).boxed().toList(),
                overdue.stream()
                        .sorted(Map.Entry.comparingByValue())
                        .limit(MAX_OVERDUE)
                        .map(late -> late.getKey().entry())
                        .toList());
    }
}
