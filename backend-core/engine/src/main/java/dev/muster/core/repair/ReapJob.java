package dev.muster.core.repair;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Cause;
import dev.muster.core.model.Page;
import dev.muster.core.model.Route;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.SettleResult;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Cleans up after one silent node. It records each device's last heartbeat while the lease's time to live still shows
 * it, and settles the user once the lease has run out. It never deletes a lease, because the node may only be cut off
 * from the registry. It removes nothing from the node's roster until the node counts as dead. After an outage every
 * node seems silent, so nothing is settled while the store is in doubt.
 */
@LoopConfined
final class ReapJob {
    private static final int PAGE = 1_000;
    private static final Duration AFTER_THE_LEASE = ofMillis(20);

    private final Member member;
    private final AccountRepairer repairer;
    private final RosterStore rosters;
    private final Registry registry;
    private final Membership membership;
    private final Loop loop;
    private final RetryQueue retries;
    /** A queue of their own, so that a durable store that is down does not delay users going offline. */
    private final RetryQueue saves;

    private final CompletableFuture<Void> dead = new CompletableFuture<>();
    private final SingleFlight<Void> lookForABeat;
    private boolean cancelled;

    ReapJob(
            Member member,
            AccountRepairer repairer,
            RosterStore rosters,
            Registry registry,
            Membership membership,
            Loop loop,
            Telemetry telemetry) {
        this.member = member;
        this.repairer = repairer;
        this.rosters = rosters;
        this.registry = registry;
        this.membership = membership;
        this.loop = loop;
        retries = new RetryQueue(loop, telemetry);
        saves = new RetryQueue(loop, telemetry, Level.UNSAVED);
        lookForABeat =
                new SingleFlight<>(loop, () -> retries.run(registry::memberList).thenAccept(this::cancelIfBack));
    }

    Member member() {
        return member;
    }

    /** Completes with true when the node has been forgotten. */
    CompletableFuture<Boolean> run() {
        CompletableFuture<Void> connections = reapAll();
        CompletableFuture<Void> watches = dead.thenCompose(
                        now -> membership.trust().whenTrusted())
                .thenCompose(
                        sure -> walk(cursor -> rosters.watches(member.id(), cursor, PAGE), Page.START, this::unwatch));
        // A node that could not reach the registry may have taken connections after the first walk, so there is a
        // second.
        return connections
                .thenCompose(done -> watches)
                .thenCompose(done -> reapAll())
                .thenCompose(done -> cancelled ? completedFuture(false) : retries.run(() -> registry.forget(member)));
    }

    void confirmDeath() {
        dead.complete(null);
    }

    void cancel() {
        cancelled = true;
        dead.complete(null);
    }

    private CompletableFuture<Void> reapAll() {
        return walk(cursor -> rosters.connections(member.id(), cursor, PAGE), Page.START, this::reap);
    }

    private <T> CompletableFuture<Void> walk(
            Function<String, CompletableFuture<Page<T>>> pages,
            String cursor,
            Function<T, CompletableFuture<Void>> step) {
        return retries.run(() -> pages.apply(cursor)).thenCompose(page -> {
            CompletableFuture<List<Void>> these = Futures.each(page.items(), step);
            CompletableFuture<Void> rest =
                    page.next() == null || cancelled ? Futures.done() : walk(pages, page.next(), step);
            return these.thenCompose(done -> rest);
        });
    }

    private CompletableFuture<Void> reap(RosterStore.ConnectedDevice entry) {
        return settleWhenOver(entry, false)
                .thenCompose(settled -> dead)
                .thenCompose(now -> lookForABeat.run())
                .thenCompose(now -> unlessCancelled(() -> rosters.remove(member.id(), entry)));
    }

    /**
     * The node may have come back while a slow save was waiting. Going on would remove roster entries that it has just
     * restored.
     */
    private void cancelIfBack(MemberList memberList) {
        if (memberList
                .member(member.id())
                .filter(now -> now.lastBeat().isAfter(member.lastBeat()))
                .isPresent()) {
            cancel();
        }
    }

    private CompletableFuture<Void> settleWhenOver(RosterStore.ConnectedDevice entry, boolean noted) {
        if (cancelled) {
            return Futures.done();
        }
        return retries.run(() -> repairer.leases().inspect(entry.user(), Set.of(entry.device())))
                .thenCompose(account -> {
                    Optional<AccountSnapshot.Device> own =
                            account.device(entry.device()).filter(device -> isThisConnection(device, entry));
                    boolean needsNoting = own.isPresent() && !account.hasLostSocket(entry.device());
                    if (own.isEmpty() || !own.get().hasLease()) {
                        // If the store has lost the whole account, nothing says when the lease would have run out. Wait
                        // until the node counts as dead instead.
                        boolean lost = account.account() == null && membership.hasSeenLossSince(entry.connection());
                        Instant guess = lost ? member.lastBeat() : member.lastHeardOfLeaseOverBy(account.at());
                        return (lost ? dead : Futures.done())
                                .thenCompose(now -> membership.trust().whenTrusted())
                                .thenCompose(
                                        sure -> lost || (needsNoting && !noted) ? note(entry, guess) : Futures.done())
                                .thenCompose(done -> settle(entry));
                    }
                    Duration left = own.get().left();
                    if (left == null) {
                        return unlessCancelled(() -> repairer.keyspace()
                                        .makeMortal(entry.user(), entry.device(), member.presenceLease()))
                                .thenCompose(mortal -> settleWhenOver(entry, noted));
                    }
                    CompletableFuture<Void> over = loop.after(left.plus(AFTER_THE_LEASE));
                    return (needsNoting
                                    ? note(entry, account.at().plus(left).minus(member.presenceLease()))
                                    : Futures.done())
                            .thenCompose(done -> over)
                            .thenCompose(passed -> settleWhenOver(entry, true));
                });
    }

    /** A sweep may have dropped a dead node's route already. The account then still says which node held the device. */
    private boolean isThisConnection(AccountSnapshot.Device device, RosterStore.ConnectedDevice entry) {
        return device.route() == null
                ? member.id().equals(device.holder())
                : device.route().equals(new Route(member.id(), entry.connection()));
    }

    private CompletableFuture<Void> note(RosterStore.ConnectedDevice entry, Instant heardAt) {
        LeaseStore.Claim claim =
                new LeaseStore.Claim(entry.user(), entry.device(), new Route(member.id(), entry.connection()));
        return unlessCancelled(() -> repairer.leases().noteActivity(claim, heardAt));
    }

    private CompletableFuture<Void> settle(RosterStore.ConnectedDevice entry) {
        return cancelled
                ? Futures.done()
                : retries.run(() -> repairer.leases().settle(entry.user(), Set.of(entry.device()), null, Cause.REAPED))
                        .thenCompose(this::follow);
    }

    private CompletableFuture<Void> follow(SettleResult settled) {
        return retries.run(() -> repairer.settleHandler().publish(settled))
                .thenCompose(told -> saves.run(() -> repairer.settleHandler().save(settled)));
    }

    private CompletableFuture<Void> unwatch(UserId watched) {
        return unlessCancelled(() -> repairer.watchers().remove(watched, member.id()))
                .thenCompose(removed -> unlessCancelled(() -> rosters.removeWatch(member.id(), watched)));
    }

    /** If this node has itself been paused, it first checks whether the silent node has come back meanwhile. */
    private CompletableFuture<Void> unlessCancelled(Supplier<CompletableFuture<Void>> write) {
        return retries.run(
                () -> membership.whenCurrent().thenCompose(current -> cancelled ? Futures.done() : write.get()));
    }
}
