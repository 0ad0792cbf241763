package dev.muster.core.repair;

import static java.time.Duration.ofSeconds;

import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Acts on the live store's key expiry events. Every node gets every event, so the users are divided among the nodes by
 * hash. It first waits a moment, since the lease's own node or a reaper knows the last heartbeat better.
 */
public final class ExpiryHandler {
    private static final Duration HEAD_START = ofSeconds(2);
    private static final int MAX_WAITING = 10_000;

    private final Membership membership;
    private final AccountRepairer repairer;
    private final Loop loop;
    private final Telemetry telemetry;
    private final AtomicInteger waiting = new AtomicInteger();

    public ExpiryHandler(Membership membership, AccountRepairer repairer, Loop loop, Telemetry telemetry) {
        this.membership = membership;
        this.repairer = repairer;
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
                telemetry.failures(BackgroundWork.REAPING).andThen(failure -> waiting.decrementAndGet()));
    }

    private boolean fallsToThisNode(UserId user) {
        List<NodeId> living = membership.memberList().living();
        return !living.isEmpty()
                && living.get(Math.floorMod(user.value().hashCode(), living.size()))
                        .equals(membership.self());
    }

    private CompletableFuture<Void> settle(UserId user, DeviceId device, Instant lapsedBy) {
        return membership
                .store()
                .whenTrusted(user)
                .thenCompose(sure -> loop.on(repairer.examine(user, Set.of(device), membership.memberList())))
                .thenCompose(examined -> {
                    AccountSnapshot account = examined.account();
                    if (account == null || !examined.foreign().isEmpty()) {
                        return Futures.done();
                    }
                    Set<Finding> findings = FindingRules.in(account, membership.memberList());
                    return findings.contains(Finding.GHOST) || findings.contains(Finding.ORPHAN)
                            ? repairer.settle(account, Set.of(device), membership.memberList(), lapsedBy, Cause.EXPIRED)
                            : Futures.done();
                });
    }
}
