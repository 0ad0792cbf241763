package dev.muster.core.repair;

import dev.muster.core.fleet.Roll;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Route;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.Activity;
import dev.muster.core.presence.Inspection;
import dev.muster.core.presence.Leases;
import dev.muster.core.presence.Settler;
import dev.muster.core.presence.Watchers;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts one account right. Every step is conditional in the store, so a repair that races a device's reconnect does no
 * harm. It may be used from any thread.
 */
public record Repairs(Leases leases, Keyspace keyspace, Watchers watchers, Settler settler) {
    /** How to look at an account that was met by its keys' names, before repairing it. */
    public CompletableFuture<Examination> examine(UserId user, Set<DeviceId> strays, Roll roll) {
        return Examination.of(this, user, strays, roll);
    }

    /** Repairs whatever {@link Findings} would find. */
    public CompletableFuture<Void> repair(Inspection account, Roll roll) {
        Set<DeviceId> devices =
                account.devices().stream().map(Inspection.Device::id).collect(Collectors.toCollection(TreeSet::new));
        List<NodeId> deadWatchers =
                account.watchers().stream().filter(node -> !roll.isAlive(node)).toList();
        return Futures.each(account.devices(), device -> repairKeys(account.user(), device, roll))
                .thenCompose(repaired -> Futures.each(deadWatchers, node -> watchers.remove(account.user(), node)))
                .thenCompose(removed ->
                        settle(account.user(), devices, lastHeartbeat(account, roll, account.at()), Cause.REPAIRED));
    }

    /** Settles, tells the watchers, and saves last seen. */
    CompletableFuture<Void> settle(UserId user, Set<DeviceId> strays, @Nullable Activity activity, Cause cause) {
        return leases.settle(user, strays, activity, cause)
                .thenCompose(settled -> settler.announce(settled).thenCompose(told -> settler.save(settled)));
    }

    /**
     * The best guess at the last heartbeat of the devices whose leases had run out by some time. A node that is
     * running needs no guess: it notes the true time itself.
     */
    static @Nullable Activity lastHeartbeat(Inspection account, Roll roll, Instant lapsedBy) {
        return account.devices().stream()
                .filter(device -> device.listed() && !device.hasLease() && !account.hasLingered(device.id()))
                .flatMap(device -> Stream.ofNullable(device.holder())
                        .flatMap(holder -> roll.member(holder).stream())
                        .filter(holder -> holder.isSuspectAt(roll.at()))
                        .map(holder -> new Activity(holder.lastHeardOfLeaseOverBy(lapsedBy), device.id())))
                .max(Comparator.comparing(Activity::at))
                .orElse(null);
    }

    /** An immortal lease that a living node holds gets that node's lease time; any other is deleted. */
    private CompletableFuture<Void> repairKeys(UserId user, Inspection.Device device, Roll roll) {
        Route route = device.route();
        if (Findings.isImmortal(device)) {
            Duration time = route == null || !roll.isAlive(route.node())
                    ? Duration.ZERO
                    : roll.member(route.node()).orElseThrow().presenceLease();
            return keyspace.makeMortal(user, device.id(), time);
        }
        return route != null && Findings.hasDeadRoute(device, roll)
                ? keyspace.dropRoute(user, device.id(), route)
                : Futures.done();
    }
}
