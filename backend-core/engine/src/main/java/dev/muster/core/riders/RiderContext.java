package dev.muster.core.riders;

import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Loop;
import dev.muster.core.telemetry.Telemetry;
import java.time.Instant;

/** What all the parts of one node's {@link Riders} have in common. */
record RiderContext(
        Riders.Ports ports,
        Fences fences,
        Membership membership,
        Loop loop,
        Telemetry telemetry,
        RiderSettings settings) {

    /** By the live store's clock, which every node shares. */
    Instant now() {
        return membership.clock().now();
    }

    boolean isUpgraded() {
        return membership.memberList().allHave(Capability.DISPATCH);
    }

    void requireUpgrade(String whatCanBe) {
        Riders.requireUpgrade(membership.memberList(), whatCanBe);
    }
}
