package dev.muster.core.repair;

import static java.time.Duration.ofSeconds;

import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.Inspection;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Acts on the store's expiry events. Every node hears every event, so each takes the users that fall to it, and first
 * gives the lease's own node or a reaper time to settle the account with better evidence.
 */
public final class Hints {
    private static final Duration HEAD_START = ofSeconds(2);
    private static final int MAX_WAITING = 10_000;

    private final Membership membership;
    private final Repairs repairs;
    private final Loop loop;
    private final Telemetry telemetry;
    private final AtomicInteger waiting = new AtomicInteger();

    public Hints(Membership membership, Repairs repairs, Loop loop, Telemetry telemetry) {
        this.membership = membership;
        this.repairs = repairs;
        this.loop = loop;
        this.telemetry = telemetry;
    }

    /** May be called from any thread. */
    public void expired(UserId user, DeviceId device) {
        if (waiting.get() >= MAX_WAITING) {
            telemetry.count(Count.HINTS_DROPPED);
            return;
        }
        waiting.incrementAndGet();
        Instant heardAt = membership.clock().now();
        Futures.when(
                loop.call(() -> loop.after(HEAD_START))
                        .thenCompose(waited -> fallsToThisNode(user) ? settle(user, device, heardAt) : Futures.done()),
                done -> waiting.decrementAndGet(),
                onlyAHint -> waiting.decrementAndGet());
    }

    private boolean fallsToThisNode(UserId user) {
        List<NodeId> living = membership.roll().living();
        return !living.isEmpty()
                && living.get(Math.floorMod(user.value().hashCode(), living.size()))
                        .equals(membership.self());
    }

    private CompletableFuture<Void> settle(UserId user, DeviceId device, Instant lapsedBy) {
        return membership
                .certainty()
                .whenSure()
                .thenCompose(sure -> loop.on(repairs.examine(user, Set.of(device), membership.roll())))
                .thenCompose(examined -> {
                    Inspection account = examined.account();
                    if (account == null || !examined.foreign().isEmpty()) {
                        return Futures.done();
                    }
                    Set<Finding> findings = Findings.in(account, membership.roll());
                    return findings.contains(Finding.GHOST) || findings.contains(Finding.ORPHAN)
                            ? repairs.settle(
                                    user,
                                    Set.of(device),
                                    Repairs.lastHeartbeat(account, membership.roll(), lapsedBy),
                                    Cause.EXPIRED)
                            : Futures.done();
                });
    }
}
