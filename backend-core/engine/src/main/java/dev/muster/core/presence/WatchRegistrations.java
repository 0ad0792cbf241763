package dev.muster.core.presence;

import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.fleet.NodeRoster;
import dev.muster.core.fleet.RecentRemovals;
import dev.muster.core.loop.Batcher;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.Shard;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Tells the live store which users this node watches. The node is registered once, however many of its connections and
 * workers watch. The worker that first needs a registration <b>owns</b> it until it is gone from the store and the roster,
 * and makes every write for it. So those writes keep their order, and a user whom one worker watches costs no other anything.
 */
@LoopConfined
final class WatchRegistrations {
    /** One user's registration. The first two fields change only inside the map's lock, and the rest on the owner's loop. */
    static final class Registration {
        final WatchRegistrations owner;

        /** A bit for each worker that watches. */
        volatile long workers;

        final AtomicInteger writesAsked = new AtomicInteger();

        CompletableFuture<Void> lastWrite = Futures.done();
        boolean registered;

        /** From when a write is sent until a removal has been answered. */
        boolean mayBeStored;

        Registration(WatchRegistrations owner) {
            this.owner = owner;
        }
    }

    private final ConcurrentMap<UserId, Registration> byUser;
    private final long bit;
    private final WatcherStore store;
    private final NodeRoster<UserId> roster;
    private final Fences fences;
    private final NodeId self;
    private final RecentRemovals removals;
    private final Batcher unwatching;
    private final Loop loop;
    private final Telemetry telemetry;
    private final Consumer<UserId> checkAgain;

    /** {@code checkAgain} is given each user whose removal a failover may have undone. */
    WatchRegistrations(
            Presence.Ports ports,
            SharedPresence shared,
            int worker,
            Duration batchWindow,
            Fences fences,
            LoopContext context,
            Loop loop,
            Telemetry telemetry,
            Consumer<UserId> checkAgain) {
        byUser = shared.registrations;
        bit = 1L << worker;
        store = ports.watchers();
        this.fences = fences;
        this.loop = loop;
        this.telemetry = telemetry;
        this.checkAgain = checkAgain;
        self = context.self();
        unwatching = new Batcher(loop, batchWindow);
        removals = context.removals();
        roster = new NodeRoster<>(
                ports.rosters().watches(), this::isHeldOrElseOwn, this::dropIfOver, context, loop, telemetry);
    }

    /** An erased user must have no key in the store, so they may be watched but not registered. */
    boolean isAllowed(UserId user) {
        return !fences.isClosed(user);
    }

    /** Whether this worker has asked for the user's changes. It may be called from any thread. */
    boolean isWatchedHere(UserId user) {
        Registration registration = byUser.get(user);
        return registration != null && (registration.workers & bit) != 0;
    }

    /** {@code anew} writes it even if the node has it already, because the store may have lost it. */
    CompletableFuture<Void> add(UserId user, boolean anew) {
        return ask(user, true, anew);
    }

    /** Nobody waits for it, so it goes to the store together with others. */
    CompletableFuture<Void> remove(UserId user) {
        return unwatching.next().thenCompose(due -> ask(user, false, false));
    }

    /** Writes back the roster's entries of the registrations that this worker owns, if the roster lies on this shard. */
    void restoreRoster(Shard shard) {
        roster.restore(
                shard,
                byUser.entrySet().stream()
                        .filter(each -> each.getValue().owner.equals(this) && isWanted(each.getKey(), each.getValue()))
                        .map(Map.Entry::getKey));
    }

    private CompletableFuture<Void> ask(UserId user, boolean watches, boolean anew) {
        Registration registration = byUser.compute(user, (same, known) -> {
            Registration asked = known == null ? new Registration(this) : known;
            long workers = watches ? asked.workers | bit : asked.workers & ~bit;
            telemetry.move(Level.WATCHED_USERS, (workers == 0 ? 0 : 1) - (asked.workers == 0 ? 0 : 1));
            asked.workers = workers;
            asked.writesAsked.incrementAndGet();
            return asked;
        });
        WatchRegistrations owner = registration.owner;
        return owner.equals(this)
                ? enqueue(user, registration, anew)
                : loop.on(owner.loop.call(() -> owner.enqueue(user, registration, anew)));
    }

    private CompletableFuture<Void> enqueue(UserId user, Registration registration, boolean anew) {
        CompletableFuture<Void> before = registration.lastWrite;
        CompletableFuture<Void> written = before.isDone()
                ? write(user, registration, anew)
                : before.handle((done, failure) -> anew).thenCompose(turn -> write(user, registration, anew));
        registration.lastWrite = written;
        return written.whenComplete((done, failure) -> {
            if (registration.lastWrite.isDone()) {
                registration.lastWrite = Futures.done();
            }
            byUser.compute(user, (same, own) -> {
                registration.writesAsked.decrementAndGet();
                return isOver(user, registration) ? null : registration;
            });
        });
    }

    /** The roster is written first, so that a reaper can find every registration of a node that dies. */
    private CompletableFuture<Void> write(UserId user, Registration registration, boolean anew) {
        boolean wanted = isWanted(user, registration);
        if (wanted && registration.registered && !anew) {
            return Futures.done();
        }
        registration.registered = false;
        registration.mayBeStored = true;
        return wanted
                ? loop.on(roster.add(user).thenCompose(listed -> store.add(user, self)))
                        .thenRun(() -> registration.registered = true)
                : loop.on(store.remove(user, self)).whenComplete((removed, failure) -> {
                    registration.mayBeStored = failure != null && RetryPolicy.mayPass(failure);
                    if (failure == null) {
                        roster.remove(user);
                        removals.remember(user, () -> checkAgain.accept(user));
                    }
                });
    }

    private boolean isWanted(UserId user, Registration registration) {
        return registration.workers != 0 && isAllowed(user);
    }

    private boolean isOver(UserId user, Registration registration) {
        return registration.workers == 0
                && registration.writesAsked.get() == 0
                && !registration.mayBeStored
                && !roster.isChanging(user);
    }

    /** The roster asks before it repeats a removal. Nobody else may list the user until that has landed. */
    private boolean isHeldOrElseOwn(UserId user) {
        Registration registration = byUser.computeIfAbsent(user, none -> new Registration(this));
        return !registration.owner.equals(this) || isWanted(user, registration);
    }

    private void dropIfOver(UserId user) {
        byUser.computeIfPresent(
                user,
                (same, registration) ->
                        registration.owner.equals(this) && isOver(user, registration) ? null : registration);
    }
}
