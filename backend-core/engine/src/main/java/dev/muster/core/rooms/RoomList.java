package dev.muster.core.rooms;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.loop.TokenBucket;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** The rooms of one connection: who may join which, and the limits. */
@LoopConfined
public final class RoomList {
    /** How long a device that has reconnected has to join again, before its old connection leaves. */
    private static final Duration TO_REJOIN = ofSeconds(3);

    private static final Duration RECORDED_AT_MOST_EVERY = ofSeconds(1);

    private record Joined(Room room, RoomConnection connection) {}

    private final UserId user;
    private final BooleanSupplier holdsLease;
    private final Consumer<RoomUpdate> push;
    private final Function<List<RoomName>, CompletableFuture<Void>> recordNames;
    private final Function<RoomName, Room> rooms;
    private final Rooms.ThreadMembership threads;
    private final RoomContext context;
    private final Consumer<RoomList> onClosed;
    private final TokenBucket changes;

    /** Apart from the changes, so that a connection can enter all of its rooms at once, but cannot change faster by leaving. */
    private final TokenBucket entries;

    private final SingleFlight<Void> record;
    private final Map<RoomName, Joined> joined = new LinkedHashMap<>(2);

    /** How often the user has been removed from a thread. A check that began before a removal proves nothing. */
    private int removals;

    private boolean socketClosed;

    RoomList(
            UserId user,
            BooleanSupplier holdsLease,
            Consumer<RoomUpdate> push,
            Function<List<RoomName>, CompletableFuture<Void>> recordNames,
            Function<RoomName, Room> rooms,
            Rooms.ThreadMembership threads,
            RoomContext context,
            Consumer<RoomList> onClosed) {
        this.user = user;
        this.holdsLease = holdsLease;
        this.push = push;
        this.recordNames = recordNames;
        this.rooms = rooms;
        this.threads = threads;
        this.context = context;
        this.onClosed = onClosed;
        int rate = context.settings().changesPerSecond();
        changes = new TokenBucket(rate, 2 * rate, context.nanos());
        entries = new TokenBucket(rate, Math.max(2 * rate, context.settings().rooms()), context.nanos());
        record = new SingleFlight<>(context.loop(), this::recordNow);
    }

    /** Enters a room, or replaces the state there. {@code claim} is the token's list of rooms. */
    public CompletableFuture<Void> join(RoomName name, MemberState state, List<String> claim) {
        Joined already = joined.get(name);
        if (already != null) {
            change(already, state);
            return Futures.done();
        } else if (joined.size() >= context.settings().rooms()) {
            throw Refusal.pastLimit("rooms for a connection", context.settings().rooms(), "limits.rooms");
        } else if (name.thread().isEmpty()) {
            if (!name.matchesAny(claim)) {
                throw new Refusal(Refusal.Code.FORBIDDEN, "The token's rooms claim does not list this room.");
            }
            enter(name, state);
            return Futures.done();
        }
        return isMember(name.thread().get()).thenAccept(member -> {
            if (!member) {
                throw new Refusal(Refusal.Code.FORBIDDEN, "This room is only for the thread's members.");
            }
            enter(name, state);
        });
    }

    public void leave(RoomName name) {
        Joined was = joined.remove(name);
        if (was != null) {
            was.room().leave(was.connection());
            record.request();
        }
    }

    /** Puts the connection out of the rooms that a fresh token does not list. */
    public void claimChanged(List<String> claim) {
        removeIf(name -> name.thread().isEmpty() && !name.matchesAny(claim));
    }

    public void removedFrom(ThreadId thread) {
        removals++;
        removeIf(name -> name.thread().equals(Optional.of(thread)));
    }

    /** Nothing more is pushed, but the user stays in the rooms until {@link #leaseEnded}. */
    public void socketClosed() {
        socketClosed = true;
        joined.values().forEach(each -> each.connection().socketClosed());
    }

    /** {@code replaced} means that a newer connection of the same device has the lease, and is likely to join again. */
    public void leaseEnded(boolean replaced) {
        socketClosed();
        onClosed.accept(this);
        Runnable leaveAll = () -> List.copyOf(joined.keySet()).forEach(this::leave);
        if (replaced) {
            context.loop().schedule(TO_REJOIN, leaveAll);
        } else {
            leaveAll.run();
        }
    }

    UserId user() {
        return user;
    }

    /** Finds the removals from threads whose notices were lost. It never fails. */
    CompletableFuture<Void> reread() {
        record.request();
        return context.telemetry()
                .failures(BackgroundWork.ROOM_UPKEEP)
                .tolerate(Futures.every(joined.keySet().stream()
                        .flatMap(name -> name.thread().stream())
                        .map(thread -> context.loop()
                                .on(threads.isMember(user, thread))
                                .thenAccept(member -> {
                                    if (!member) {
                                        removedFrom(thread);
                                    }
                                }))
                        .toList()));
    }

    private CompletableFuture<Boolean> isMember(ThreadId thread) {
        int before = removals;
        return context.loop()
                .on(threads.isMember(user, thread))
                .thenCompose(member -> member && removals != before ? isMember(thread) : completedFuture(member));
    }

    private void enter(RoomName name, MemberState state) {
        if (!socketClosed) {
            take(entries);
            Room room = rooms.apply(name);
            joined.put(name, new Joined(room, room.join(user, holdsLease, state, push)));
            record.request();
        }
    }

    /** A repeat still counts as a change, since another of the user's devices may have set a state meanwhile. */
    private void change(Joined in, MemberState state) {
        take(changes);
        in.room().setState(in.connection(), state);
    }

    private void take(TokenBucket allowance) {
        if (!allowance.take(context.nanos())) {
            context.telemetry().count(Count.ROOM_CHANGES_REFUSED);
            throw new Refusal(
                    Refusal.Code.RATE_LIMITED,
                    "The limit is " + context.settings().changesPerSecond()
                            + " changes of state a second (limits.room-rate).",
                    allowance.untilNext().plusMillis(1));
        }
    }

    private void removeIf(Predicate<RoomName> test) {
        joined.keySet().stream().filter(test).toList().forEach(name -> {
            leave(name);
            push.accept(RoomUpdate.removal(name, user));
        });
    }

    /** The record goes with the device when its lease ends. */
    private CompletableFuture<Void> recordNow() {
        if (socketClosed) {
            return Futures.done();
        }
        return context.loop()
                .on(recordNames.apply(List.copyOf(joined.keySet())))
                .exceptionally(failure -> {
                    context.telemetry().failures(BackgroundWork.ROOM_UPKEEP).accept(failure);
                    if (RetryPolicy.mayPass(failure)) {
                        record.request();
                    }
                    return null;
                })
                .thenCompose(tried -> context.loop().after(RECORDED_AT_MOST_EVERY));
    }
}
