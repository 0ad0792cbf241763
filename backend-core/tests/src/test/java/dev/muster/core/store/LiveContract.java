package dev.muster.core.store;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.awaitility.Awaitility.await;

import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.SettleResult;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The base of tests for a live store's interfaces. Each test runs once against each kind of live store. */
@ParameterizedClass
@EnumSource(LiveKind.class)
abstract class LiveContract {
    /** Ids with every character that means something in a key. */
    static final UserId USER = new UserId("a{b}:c%7B é😀");

    static final DeviceId PHONE = new DeviceId("phone: {1}");
    static final DeviceId LAPTOP = new DeviceId("laptop");
    static final NodeId NODE = new NodeId("one", 1);
    static final NodeId OTHER_NODE = new NodeId("two", 2);
    static final Instant HEARD = Instant.parse("2020-02-02T02:02:02.002Z");
    static final Duration LONG = ofMinutes(10);
    static final Duration BRIEF = ofMillis(30);

    @Parameter
    LiveKind kind;

    LiveStore store;

    @BeforeEach
    void open() {
        store = kind.emptied();
    }

    /** Real connection ids are timestamps in microseconds. These have the same 16 digits, which Lua would round. */
    static LeaseStore.Claim claim(DeviceId device, NodeId node, int connection) {
        return new LeaseStore.Claim(USER, device, new Route(node, 1_900_000_000_000_000L + connection));
    }

    LeaseStore.TakeResult take(LeaseStore.Claim claim, State state, Duration time) {
        return store.leases()
                .take(claim, state, time, HEARD, Cause.CONNECTED, 2)
                .join();
    }

    SettleResult hold(LeaseStore.Claim claim, State state, Duration time) {
        return ((LeaseStore.TakeResult.Held) take(claim, state, time)).settled();
    }

    AccountSnapshot inspect() {
        return store.leases().inspect(USER, Set.of(PHONE, LAPTOP)).join();
    }

    void awaitNoLease(DeviceId device) {
        await().until(() -> inspect()
                .device(device)
                .filter(AccountSnapshot.Device::hasLease)
                .isEmpty());
    }
}
