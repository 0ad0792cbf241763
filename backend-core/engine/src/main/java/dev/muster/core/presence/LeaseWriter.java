package dev.muster.core.presence;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.bus.Topic;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.fleet.NodeRoster;
import dev.muster.core.fleet.RecentRemovals;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.fleet.StoreTrust;
import dev.muster.core.loop.Batcher;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.model.Cause;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Route;
import dev.muster.core.model.SessionEnd;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.ShardQueues;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Makes a node's writes about its own leases, together with what must go with each: the roster entry, publishing the
 * change, and saving last seen.
 */
final class LeaseWriter {
    /** Tells a node that one of its connections has lost its lease to a newer one. */
    record Replaced(long connection) {
        static Topic<Replaced> inbox(NodeId node) {
            return Topic.inbox(node, "replaced", Replaced.class);
        }
    }

    private final LeaseStore leases;
    private final SessionHistory sessions;
    private final Telemetry telemetry;
    private final NodeRoster<RosterStore.ConnectedDevice> roster;
    private final SettleHandler settleHandler;
    private final StoreTrust trust;
    private final RecentRemovals removals;
    private final TypedBus bus;
    private final Loop loop;
    private final int maxDevices;
    private final Batcher batcher;
    private final Batcher saveBatcher;
    private final FailureCounter failures;

    // A restore may be long, a release may wait until the shard is out of doubt, and a save for the durable store. So
    // each
    // kind of work has its own queues, and none of them holds up an announcement.
    private final ShardQueues announcements;
    private final ShardQueues retakes;
    private final ShardQueues releases;
    private final ShardQueues doubtedReleases;

    private final RetryQueue saves;
    private final RetryQueue sessionSaves;

    LeaseWriter(
            LeaseStore leases,
            SessionHistory sessions,
            NodeRoster<RosterStore.ConnectedDevice> roster,
            SettleHandler settleHandler,
            LoopContext context,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            PresenceSettings settings) {
        this.leases = leases;
        this.sessions = sessions;
        this.telemetry = telemetry;
        this.roster = roster;
        this.settleHandler = settleHandler;
        trust = context.store();
        removals = context.removals();
        this.bus = bus;
        this.loop = loop;
        maxDevices = settings.maxDevices();
        batcher = new Batcher(loop, settings.batchWindow());
        saveBatcher = new Batcher(loop, settings.batchWindow());
        failures = telemetry.failures(BackgroundWork.LEASE_RELEASE);
        announcements = new ShardQueues(context.shards(), () -> RetryQueue.ofGatheredAnnouncements(loop, telemetry));
        retakes = new ShardQueues(context.shards(), loop, telemetry);
        releases = new ShardQueues(context.shards(), loop, telemetry);
        doubtedReleases = new ShardQueues(context.shards(), loop, telemetry);
        saves = new RetryQueue(loop, telemetry, Level.UNSAVED);
        sessionSaves = new RetryQueue(loop, telemetry);
    }

    /** A new connection goes on the roster first, so that there is no moment at which a crash leaves a lease that no reaper can find. */
    CompletableFuture<LeaseStore.TakeResult> take(
            LeaseStore.Claim claim, State state, Duration time, Instant heardAt, Cause cause) {
        long endsNanos = loop.clock().nanos() + time.toNanos();
        return loop.on((cause == Cause.CONNECTED ? roster.add(claim.entry()) : Futures.done()).thenCompose(listed -> {
                    // A node that froze here must not put online a device that it last heard from a lease ago.
                    if (cause == Cause.CONNECTED && loop.clock().nanos() - endsNanos >= 0) {
                        throw new Unavailable("The lease ran out before it could be taken.");
                    }
                    return leases.take(claim, state, time, heardAt, cause, maxDevices);
                }))
                .thenApply(take -> {
                    if (take instanceof LeaseStore.TakeResult.Held held) {
                        announce(held.settled());
                        Route loser = held.replaced();
                        if (loser != null) {
                            bus.send(Replaced.inbox(loser.node()), new Replaced(loser.connection()));
                        }
                    }
                    return take;
                });
    }

    /** False if the store no longer has the lease. It creates none, so the roster needs no write. */
    CompletableFuture<Boolean> change(LeaseStore.Claim claim, State state, Duration time, Instant heardAt) {
        return loop.on(leases.change(claim, state, time, heardAt)).thenApply(changed -> {
            changed.ifPresent(this::announce);
            return changed.isPresent();
        });
    }

    CompletableFuture<Boolean> renew(LeaseStore.Claim claim, State state, Duration time) {
        return loop.on(leases.renew(claim, state, time));
    }

    CompletableFuture<Boolean> shorten(LeaseStore.Claim claim, Duration time, Instant heardAt) {
        return loop.on(leases.shorten(claim, time, heardAt));
    }

    /**
     * Releases, tells the watchers and the receivers of events, and saves last seen, trying until each has worked.
     *
     * @param wasHeld whether the user is known to have been online, even if the store no longer knows it
     */
    CompletableFuture<Void> release(LeaseStore.Claim claim, Instant heardAt, Cause cause, boolean wasHeld) {
        Function<Boolean, CompletableFuture<SettleResult>> attempt = assumeOnline -> whenTrusted(
                claim.user(),
                () -> wasHeld ? noteActivity(claim, heardAt) : Futures.done(),
                () -> leases.release(claim, heardAt, cause, assumeOnline));
        // If the lease was held but the account is gone, the store lost it after the last check. Release again, and
        // this time record the user as going offline.
        return batcher.next()
                .thenCompose(due -> attempt.apply(false))
                .thenCompose(first -> wasHeld && first.account() == null ? attempt.apply(true) : completedFuture(first))
                .thenCompose(settled -> {
                    boolean wasLast =
                            settled.account() != null && settled.account().state() == State.OFFLINE;
                    removals.remember(
                            claim.user(),
                            () -> releaseAgain(claim.user(), wasLast, () -> release(claim, heardAt, cause, wasHeld)));
                    return announcements
                            .of(claim.user())
                            .run(() -> settleHandler.publish(settled))
                            .thenCompose(told -> loop.on(settleHandler.secureEvent(settled)))
                            .thenCombine(save(settled), (told, saved) -> null);
                });
    }

    /** Whether the user has been online or away, unchanged, since before this time. It tries until the store answers. */
    CompletableFuture<Boolean> isPresentSince(UserId user, Instant time) {
        return releases.of(user).run(() -> leases.read(user)).thenApply(found -> {
            Account account = found.account();
            return account != null && account.state() != State.OFFLINE && account.revision() < Clock.micros(time);
        });
    }

    /** Saves start together, so that they share one flush of the durable store's disk. */
    private CompletableFuture<Void> save(SettleResult settled) {
        return saveBatcher.next().thenCompose(now -> saves.run(() -> settleHandler.save(settled)));
    }

    /** Records a session that has ended, if its node keeps a history. */
    void saveSession(LeaseStore.Claim claim, Instant to, SessionEnd cause) {
        OpenSession open = claim.session();
        if (open != null) {
            sessionSaves.add(() -> sessions.save(claim.user(), claim.device(), open, to, cause)
                    .thenRun(() -> telemetry.count(Count.SESSIONS_SAVED)));
        }
    }

    CompletableFuture<Void> sessionsSaved() {
        return sessionSaves.emptied();
    }

    /** Starts a write together with others, since waking the store costs more than one renewal does. */
    void inNextBatch(Runnable write) {
        batcher.run(write);
    }

    CompletableFuture<Void> nextBatch() {
        return batcher.next();
    }

    /** Keeps trying something until the store has taken it. */
    CompletableFuture<Void> retry(UserId user, Supplier<CompletableFuture<Void>> write) {
        return retakes.of(user).run(write);
    }

    private void announce(SettleResult settled) {
        announcements.of(settled.user()).add(() -> settleHandler.publish(settled));
    }

    /**
     * While the user's shard is in doubt a release waits, because the user's other devices may be about to be restored. The
     * device's last heartbeat is noted meanwhile, so that last seen is the latest of all the devices, whichever is
     * released first.
     */
    private CompletableFuture<SettleResult> whenTrusted(
            UserId user, Supplier<CompletableFuture<Void>> note, Supplier<CompletableFuture<SettleResult>> release) {
        return releases.of(user)
                .run(() -> trust.confirm(user)
                        .thenCompose(sure -> sure
                                ? release.get().thenApply(Optional::of)
                                : note.get().thenApply(noted -> Optional.<SettleResult>empty())))
                .thenCompose(atOnce -> atOnce.map(CompletableFuture::completedFuture)
                        .orElseGet(() -> {
                            CompletableFuture<SettleResult> later = doubtedReleases
                                    .of(user)
                                    .run(() -> trust.whenTrusted(user).thenCompose(sure -> release.get()));
                            keepNotingActivity(user, note, later);
                            return later;
                        }));
    }

    private CompletableFuture<Void> noteActivity(LeaseStore.Claim claim, Instant heardAt) {
        return loop.on(leases.noteActivity(claim, heardAt))
                .thenRun(() -> saves.add(() -> settleHandler.restoreLastSeen(claim.user())));
    }

    /** Makes the note again after each further loss, for as long as the release waits. */
    private void keepNotingActivity(
            UserId user, Supplier<CompletableFuture<Void>> note, CompletableFuture<SettleResult> release) {
        removals.remember(user, () -> {
            if (!release.isDone()) {
                releases.of(user).add(note);
                keepNotingActivity(user, note, release);
            }
        });
    }

    /**
     * Repeats a release that a failover may have undone. That is not needed if it was the user's last and the whole
     * account has been lost: last seen is already saved.
     */
    private void releaseAgain(UserId user, boolean wasLast, Supplier<CompletableFuture<Void>> release) {
        failures.watch(releases.of(user)
                .run(() -> leases.read(user))
                .thenCompose(found -> wasLast && found.account() == null ? Futures.done() : release.get()));
    }
}
