package dev.muster.core.repair;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.fleet.Member;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.ReaperTrace;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.ReportStore;
import dev.muster.core.fleet.RosterId;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Cause;
import dev.muster.core.model.Page;
import dev.muster.core.model.Route;
import dev.muster.core.model.SessionEnd;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.OpenSession;
import dev.muster.core.presence.SessionHistory;
import dev.muster.core.presence.SettleResult;
import dev.muster.core.shard.ShardQueues;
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
 * from the registry. It removes nothing from the node's roster until the node counts as dead. It settles no user whose shard is in doubt.
 */
@LoopConfined
final class ReapJob {
    private static final int PAGE = 1_000;
    private static final Duration AFTER_THE_LEASE = ofMillis(20);

    private final Member member;
    private final AccountRepairer repairer;
    private final RosterStore rosters;
    private final ReportStore reports;
    private final Registry registry;
    private final Membership membership;
    private final Loop loop;
    private final ShardQueues retries;
    /** A queue of their own, so that a durable store that is down does not delay users going offline. */
    private final RetryQueue saves;

    /** Likewise for the receivers of events. These jobs share one wait, so any number may run at once. */
    private final RetryQueue events;

    private final CompletableFuture<Void> dead = new CompletableFuture<>();
    private final SingleFlight<Void> lookForABeat;
    private boolean cancelled;

    ReapJob(
            Member member,
            AccountRepairer repairer,
            RosterStore rosters,
            ReportStore reports,
            Membership membership,
            Loop loop,
            Telemetry telemetry) {
        this.member = member;
        this.repairer = repairer;
        this.rosters = rosters;
        this.reports = reports;
        registry = reports.registry();
        this.membership = membership;
        this.loop = loop;
        retries = new ShardQueues(membership.shards(), loop, telemetry);
        saves = new RetryQueue(loop, telemetry, Level.UNSAVED);
        events = new RetryQueue(loop, telemetry, Level.BACKLOG, Integer.MAX_VALUE, Integer.MAX_VALUE);
        lookForABeat =
                new SingleFlight<>(loop, () -> onRegistry(registry::memberList).thenAccept(this::cancelIfBack));
    }

    Member member() {
        return member;
    }

    /** Completes with true when the node has been forgotten. */
    CompletableFuture<Boolean> run() {
        CompletableFuture<Void> traced =
                member.left() ? Futures.done() : onRegistry(() -> ReaperTrace.leave(registry, member.id()));
        CompletableFuture<Void> connections = traced.thenCompose(left -> reapAll());
        CompletableFuture<Void> watches =
                traced.thenCompose(left -> dead).thenCompose(now -> walkEachCopy(rosters.watches(), this::unwatch));
        // A node that could not reach the registry may have added entries after the first walk, so there is a
        // second.
        return connections
                .thenCompose(done -> watches)
                .thenCompose(done -> reapAll())
                .thenCompose(done -> walkEachCopy(rosters.watches(), this::unwatch))
                .thenCompose(done -> removeReport())
                .thenCompose(done -> cancelled ? completedFuture(false) : onRegistry(() -> registry.forget(member)));
    }

    /** One that lies in the registry goes when the node is forgotten. */
    private CompletableFuture<Void> removeReport() {
        return unlessCancelled(
                retries.ofSlot(membership.shards().slotOfTag(member.id().toString())),
                () -> reports.remove(member.id(), false));
    }

    void confirmDeath() {
        dead.complete(null);
    }

    void cancel() {
        cancelled = true;
        dead.complete(null);
    }

    private CompletableFuture<Void> reapAll() {
        return walkEachCopy(rosters.connections(), this::reap);
    }

    /** Takes each entry off its roster once the step has dealt with it. */
    private <T> CompletableFuture<Void> walkEachCopy(
            RosterStore.Entries<T> entries, Function<T, CompletableFuture<Void>> step) {
        return Futures.every(RosterId.allOf(member.id()).stream()
                .map(roster -> walk(entries, roster, Page.START, step))
                .toList());
    }

    private <T> CompletableFuture<Void> walk(
            RosterStore.Entries<T> entries, RosterId roster, String cursor, Function<T, CompletableFuture<Void>> step) {
        RetryQueue queue = retries.ofSlot(roster.slotIn(membership.shards()));
        return queue.run(() ->
                        cancelled ? completedFuture(new Page<T>(List.of(), null)) : entries.page(roster, cursor, PAGE))
                .thenCompose(page -> {
                    CompletableFuture<List<Void>> these = Futures.each(
                            page.items(),
                            entry -> step.apply(entry)
                                    .exceptionallyCompose(
                                            failure -> RetryPolicy.mayPass(failure) ? failedFuture(failure) : dead)
                                    .thenCompose(done ->
                                            unlessCancelled(queue, () -> entries.remove(roster, List.of(entry)))));
                    CompletableFuture<Void> rest =
                            page.next() == null ? Futures.done() : walk(entries, roster, page.next(), step);
                    return these.thenCompose(done -> rest);
                });
    }

    private CompletableFuture<Void> reap(RosterStore.ConnectedDevice entry) {
        return cancelled
                ? Futures.done()
                : inspect(entry)
                        .thenCompose(first -> settleWhenOver(entry, announceAgain(first), false)
                                .thenCompose(settled -> dead)
                                .thenCompose(now -> lookForABeat.run())
                                .thenCompose(stillDead -> saveSession(entry, first)));
    }

    /**
     * The node may have died between changing the account and publishing that. A watcher that has the revision ignores it.
     * Nothing waits for it, since the lease's time is running.
     */
    private AccountSnapshot announceAgain(AccountSnapshot found) {
        if (!member.left() && !membership.store().isUntrusted(found.user())) {
            retries.of(found.user())
                    .add(() -> repairer.settleHandler()
                            .publish(new SettleResult(found.user(), found.account(), false, found.watchers())));
        }
        return found;
    }

    private CompletableFuture<AccountSnapshot> inspect(RosterStore.ConnectedDevice entry) {
        return retries.of(entry.user()).run(() -> repairer.leases().inspect(entry.user(), Set.of(entry.device())));
    }

    /**
     * A node that said goodbye has itself recorded the sessions whose sockets it closed.
     *
     * @param account from before the settle, which removes what the live store keeps of the session
     */
    private CompletableFuture<Void> saveSession(RosterStore.ConnectedDevice entry, AccountSnapshot account) {
        SessionHistory sessions = requireNonNull(repairer.sessions());
        Route route = new Route(member.id(), entry.connection());
        Optional<AccountSnapshot.Device> device = account.device(entry.device());
        OpenSession open = device.flatMap(found -> found.session(route)).orElse(sessions.open(route, null));
        boolean wasOpen = device.filter(found -> isThisConnection(found, entry)).isPresent()
                && !account.hasLostSocket(entry.device());
        if (open == null || (member.left() && !wasOpen)) {
            return Futures.done();
        }
        Instant to = SessionHistory.estimateEnd(account, entry.device(), route, member);
        return unlessCancelled(saves, () -> sessions.save(entry.user(), entry.device(), open, to, SessionEnd.REAPED));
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
        return cancelled
                ? Futures.done()
                : inspect(entry).thenCompose(account -> settleWhenOver(entry, account, noted));
    }

    private CompletableFuture<Void> settleWhenOver(
            RosterStore.ConnectedDevice entry, AccountSnapshot account, boolean noted) {
        Optional<AccountSnapshot.Device> own =
                account.device(entry.device()).filter(device -> isThisConnection(device, entry));
        boolean needsNoting = own.isPresent() && !account.hasLostSocket(entry.device());
        if (own.isEmpty() || !own.get().hasLease()) {
            // If the store has lost the whole account, nothing says when the lease would have run out. Wait
            // until the node counts as dead instead.
            boolean lost = account.account() == null
                    && membership.hasSeenLossSince(
                            membership.shards().slotOf(entry.user()), Clock.ofMicros(entry.connection()));
            Instant guess = lost ? member.lastBeat() : member.lastHeardOfLeaseOverBy(account.at());
            return (lost ? dead : Futures.done())
                    .thenCompose(now -> membership.store().whenTrusted(entry.user()))
                    .thenCompose(sure -> lost || (needsNoting && !noted) ? note(entry, guess) : Futures.done())
                    .thenCompose(done -> settle(entry));
        }
        Duration left = own.get().left();
        if (left == null) {
            return unlessCancelled(
                            retries.of(entry.user()),
                            () -> repairer.keyspace().makeMortal(entry.user(), entry.device(), member.presenceLease()))
                    .thenCompose(mortal -> settleWhenOver(entry, noted));
        }
        CompletableFuture<Void> over = loop.after(left.plus(AFTER_THE_LEASE));
        return (needsNoting ? note(entry, account.at().plus(left).minus(member.presenceLease())) : Futures.done())
                .thenCompose(done -> over)
                .thenCompose(passed -> settleWhenOver(entry, true));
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
        return unlessCancelled(retries.of(entry.user()), () -> repairer.leases().noteActivity(claim, heardAt));
    }

    private CompletableFuture<Void> settle(RosterStore.ConnectedDevice entry) {
        return cancelled
                ? Futures.done()
                : retries.of(entry.user()).run(() -> settleIfTrusted(entry)).thenCompose(this::follow);
    }

    /** A retry may come after an outage, in which the leases of the user's other devices have run out. */
    private CompletableFuture<SettleResult> settleIfTrusted(RosterStore.ConnectedDevice entry) {
        return membership.store().isUntrusted(entry.user())
                ? failedFuture(new Unavailable("The user's shard is in doubt."))
                : repairer.leases().settle(entry.user(), Set.of(entry.device()), null, Cause.REAPED);
    }

    private CompletableFuture<Void> follow(SettleResult settled) {
        return retries.of(settled.user())
                .run(() -> repairer.settleHandler().publish(settled))
                .thenCompose(told -> events.run(() -> repairer.settleHandler().secureEvent(settled))
                        .runAfterBoth(saves.run(() -> repairer.settleHandler().save(settled)), () -> {}));
    }

    private CompletableFuture<Void> unwatch(UserId watched) {
        return unlessCancelled(retries.of(watched), () -> repairer.watchers().remove(watched, member.id()));
    }

    private <T> CompletableFuture<T> onRegistry(Supplier<CompletableFuture<T>> call) {
        return retries.ofSlot(membership.shards().registrySlot()).run(call);
    }

    /** If this node has itself been paused, it first checks whether the silent node has come back meanwhile. */
    private CompletableFuture<Void> unlessCancelled(RetryQueue queue, Supplier<CompletableFuture<Void>> write) {
        return queue.run(() -> cancelled
                ? Futures.done()
                : membership.whenCurrent().thenCompose(current -> cancelled ? Futures.done() : write.get()));
    }
}
