package dev.muster.core.bench;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.presence.LeaseStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** Users who are online in the live store, with no connection behind them. */
final class StoredAccounts {
    private static final int AT_ONCE = 1_000;
    private static final Duration LEASE = Duration.ofHours(1);
    private static final List<DeviceId> DEVICES = List.of(new DeviceId("phone"), new DeviceId("laptop"));

    private StoredAccounts() {}

    /** Gives each of the first {@code users} two devices on this node. Blocks. */
    static void putOnline(LeaseStore leases, NodeId node, int users) {
        Futures.join(Futures.inBatches(
                IntStream.range(0, DEVICES.size() * users).boxed().toList(),
                AT_ONCE,
                number -> leases.take(
                                new LeaseStore.Claim(
                                        SocketUsers.user(number % users),
                                        DEVICES.get(number / users),
                                        new Route(node, number + 1L)),
                                State.ONLINE,
                                LEASE,
                                Instant.now(),
                                Cause.CONNECTED,
                                DEVICES.size())
                        .thenRun(() -> {})));
    }
}
