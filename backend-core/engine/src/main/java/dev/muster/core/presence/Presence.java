package dev.muster.core.presence;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.people.People;
import dev.muster.core.shard.Shard;
import dev.muster.core.telemetry.Telemetry;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Presence on one worker: the entry to this package.
 *
 * <p>A heartbeat goes from its connection to its {@link DeviceLease}, and through {@link LeaseWriter} to the
 * {@link LeaseStore}. If that changes the account, {@link SettleHandler} publishes the change to each node that
 * watches the user. There it goes from {@link WatchIndex} to the {@link WatchedUser}, which debounces it, and to each
 * connection's {@link WatchList}, which applies privacy and sends the frame.
 */
@LoopConfined
public final class Presence {
    /** What it needs of the stores. {@code seen} is told of each user whose connection begins or ends. */
    public record Ports(
            LeaseStore leases,
            WatcherStore watchers,
            RosterStore rosters,
            LastSeenStore lastSeen,
            SessionHistory sessions,
            Consumer<UserId> seen) {}

    private final PresenceSettings settings;
    private final Fences fences;
    private final LeaseStore store;
    private final PresenceReader reader;
    private final NodeLeases leases;
    private final WatchIndex watches;

    public Presence(
            Ports ports,
            SharedPresence shared,
            int worker,
            SettleHandler settleHandler,
            People people,
            LoopContext context,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            PresenceSettings settings) {
        this.settings = settings;
        fences = people.fences();
        store = ports.leases();
        reader = new PresenceReader(ports.leases(), ports.lastSeen(), people, context, loop, telemetry, settings);
        leases = new NodeLeases(ports, shared, settleHandler, context, bus, loop, telemetry, settings);
        watches = new WatchIndex(ports, shared, worker, reader, people, context, bus, loop, telemetry, settings);
    }

    public CompletableFuture<Void> start() {
        return CompletableFuture.allOf(leases.start(), watches.start());
    }

    public PresenceSettings settings() {
        return settings;
    }

    /**
     * Takes a lease for a connection that has said hello. If it is refused, the owner is ended before this completes.
     */
    public CompletableFuture<DeviceLease> takeLease(
            UserId user, DeviceId device, @Nullable String client, State state, LeaseOwner owner) {
        return leases.take(user, device, client, state, owner);
    }

    /** As {@link LeaseStore#putRooms}. */
    public CompletableFuture<Void> recordRooms(LeaseStore.Claim claim, List<RoomName> rooms) {
        return store.putRooms(claim, rooms);
    }

    /** How many connections watch each user. It is a pass over all who are watched, and returns their number. */
    public int forEachWatched(ObjLongConsumer<UserId> watchers) {
        return watches.forEach(watchers);
    }

    /** Every lease that has not been released, including those in their grace period. */
    public Collection<DeviceLease> leases() {
        return leases.all();
    }

    /** An empty watch list for one connection of this viewer. */
    public WatchList openWatchList(UserId viewer, Consumer<List<VisiblePresence>> push) {
        return watches.open(viewer, push);
    }

    /**
     * The users' presence in order, as the viewer may see it. With a null viewer, no privacy applies.
     *
     * @param partial whether a user who cannot be read now is marked as unavailable, or fails the whole query
     */
    public CompletableFuture<List<VisiblePresence>> query(
            @Nullable UserId viewer, List<UserId> users, boolean partial) {
        return reader.query(viewer, users, partial);
    }

    /** Writes the leases, watches and rosters that belong on a shard again, after it may have lost them. */
    public CompletableFuture<Void> restore(Shard shard) {
        return CompletableFuture.allOf(leases.restore(shard), watches.restore(shard));
    }

    /** Reads these of the watched users again, in case a published change was lost. */
    public CompletableFuture<Void> reread(Predicate<UserId> users) {
        return watches.reread(users);
    }

    /** Acts on a new fence for some user in this slot: closes their sockets, and stops naming an erased one in the store. */
    public void fenceChanged(int slot) {
        leases.applyFences(slot, fences);
        watches.applyFences(slot);
    }

    /** Releases every lease, and completes when each last seen is saved. */
    public CompletableFuture<Void> releaseAll() {
        return leases.releaseAll();
    }

    /** Completes when the releases that have begun are over, and the sessions that have ended are saved. */
    public CompletableFuture<Void> released() {
        return leases.released();
    }
}
