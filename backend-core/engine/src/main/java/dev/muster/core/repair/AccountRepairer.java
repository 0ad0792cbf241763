package dev.muster.core.repair;

import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.ReaperTrace;
import dev.muster.core.fleet.Registry;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Route;
import dev.muster.core.model.SessionEnd;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.Activity;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.OpenSession;
import dev.muster.core.presence.SessionHistory;
import dev.muster.core.presence.SettleHandler;
import dev.muster.core.presence.WatcherStore;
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
 * Repairs one account. Every step is conditional in the store, so a repair that races a device's reconnect does no
 * harm. It may be used from any thread.
 *
 * @param sessions null without the durable store
 */
public record AccountRepairer(
        LeaseStore leases,
        Keyspace keyspace,
        WatcherStore watchers,
        Registry registry,
        SettleHandler settleHandler,
        @Nullable SessionHistory sessions) {
    /** Reads an account that was found by its keys' names, and sets aside any keys that are not Muster's. */
    public CompletableFuture<AccountCheck> examine(UserId user, Set<DeviceId> strays, MemberList memberList) {
        return AccountCheck.of(this, user, strays, memberList);
    }

    /** As {@link #examine}, but cheaper for an account that is sound, whose snapshot then lacks its times and events. */
    public CompletableFuture<AccountCheck> screen(UserId user, Set<DeviceId> strays, MemberList memberList) {
        return AccountCheck.ofMany(this, user, strays, memberList);
    }

    /** Repairs whatever {@link FindingRules} would find. */
    public CompletableFuture<Void> repair(AccountSnapshot account, MemberList memberList) {
        Set<DeviceId> devices = account.devices().stream()
                .map(AccountSnapshot.Device::id)
                .collect(Collectors.toCollection(TreeSet::new));
        List<NodeId> deadWatchers = account.watchers().stream()
                .filter(node -> !memberList.isAlive(node))
                .toList();
        List<NodeId> silent = Stream.concat(
                        deadWatchers.stream(),
                        account.devices().stream()
                                .flatMap(device -> Stream.ofNullable(device.holder()))
                                .filter(node -> !memberList.isAlive(node)))
                .filter(node ->
                        memberList.member(node).filter(member -> !member.left()).isPresent())
                .distinct()
                .toList();
        return Futures.each(silent, node -> ReaperTrace.leave(registry, node))
                .thenCompose(traced ->
                        Futures.each(account.devices(), device -> repairKeys(account.user(), device, memberList)))
                .thenCompose(repaired -> Futures.each(deadWatchers, node -> watchers.remove(account.user(), node)))
                .thenCompose(removed -> settle(account, devices, memberList, account.at(), Cause.REPAIRED));
    }

    /**
     * Settles, tells the watchers, and saves last seen and the sessions of dead nodes. The sessions are saved after the
     * settle, so that a durable store that is down keeps nobody online.
     *
     * @param lapsedBy a time by which the leases that are gone had run out
     */
    CompletableFuture<Void> settle(
            AccountSnapshot account, Set<DeviceId> strays, MemberList memberList, Instant lapsedBy, Cause cause) {
        return leases.settle(account.user(), strays, lastHeartbeat(account, memberList, lapsedBy), cause)
                .thenCompose(settleHandler::follow)
                .thenCompose(
                        saved -> Futures.each(account.devices(), device -> saveSession(account, device, memberList)))
                .thenRun(() -> {});
    }

    private CompletableFuture<Void> saveSession(
            AccountSnapshot account, AccountSnapshot.Device device, MemberList memberList) {
        if (sessions == null || device.sessions().isEmpty()) {
            return Futures.done();
        }
        OpenSession open = device.sessions().get(0);
        NodeId node = open.route().node();
        Instant to = SessionHistory.estimateEnd(
                account, device.id(), open.route(), memberList.member(node).orElse(null));
        return memberList.isAlive(node)
                ? Futures.done()
                : sessions.save(account.user(), device.id(), open, to, SessionEnd.REPAIRED);
    }

    /**
     * The best guess at the last heartbeat of the devices whose leases had run out by some time. A node that is
     * running needs no guess: it notes the true time itself.
     */
    private static @Nullable Activity lastHeartbeat(AccountSnapshot account, MemberList memberList, Instant lapsedBy) {
        return account.devices().stream()
                .filter(device -> device.listed() && !device.hasLease() && !account.hasLostSocket(device.id()))
                .flatMap(device -> Stream.ofNullable(device.holder())
                        .flatMap(holder -> memberList.member(holder).stream())
                        .filter(holder -> holder.isSuspectAt(memberList.at()))
                        .map(holder -> new Activity(holder.lastHeardOfLeaseOverBy(lapsedBy), device.id())))
                .max(Comparator.comparing(Activity::at))
                .orElse(null);
    }

    /** A lease with no expiry gets the usual lease time if a living node holds it, and is deleted otherwise. */
    private CompletableFuture<Void> repairKeys(UserId user, AccountSnapshot.Device device, MemberList memberList) {
        Route route = device.route();
        if (FindingRules.isImmortal(device)) {
            Duration time = route == null || !memberList.isAlive(route.node())
                    ? Duration.ZERO
                    : memberList.member(route.node()).orElseThrow().presenceLease();
            return keyspace.makeMortal(user, device.id(), time);
        }
        return route != null && FindingRules.hasDeadRoute(device, memberList::isAlive)
                ? keyspace.dropRoute(user, device.id(), route)
                : Futures.done();
    }
}
