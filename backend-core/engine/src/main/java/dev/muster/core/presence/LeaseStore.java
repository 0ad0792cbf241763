package dev.muster.core.presence;

import dev.muster.core.fleet.RosterStore;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The live store's leases and accounts. Each method is one atomic step and is safe to repeat; each fails with {@link
 * Unavailable} when the user's shard cannot be reached.
 *
 * <p>To <b>settle</b> an account:
 *
 * <ol>
 *   <li>Each listed device with no lease is unlisted and loses its route, with an event ({@code EXPIRED} unless the
 *       step has a cause for it).
 *   <li>The state is recomputed from the leases. A lease whose value is not {@code away} counts as online.
 *   <li>If it differs from the stored state (no record counts as offline, unless {@link #noteActivity} has been called), it is stored with the revision {@code
 *       max(previous + 1, the store's clock in microseconds)}. Going offline makes the latest noted activity the last
 *       seen, unsaved (with no activity noted: the store's time, and the device {@code unknown}). Leaving offline clears
 *       last seen and its unsaved mark, and keeps the record from expiring.
 * </ol>
 *
 * <p>A store that marks also makes each new revision
 * <b>unsent</b>, in the same step. With one that does not, only {@link #settle} and the reads are sure to report a mark.
 *
 * <p>To <b>note</b> an activity is to keep it if the account has a record, or gets one in this step, and it is later
 * than the one kept. An account keeps its last 10 events for a day.
 */
public interface LeaseStore {
    /** One connection's hold on its device's lease. {@code session} is null unless its node keeps a history. */
    record Claim(
            UserId user,
            DeviceId device,
            Route route,
            @Nullable OpenSession session) {
        public Claim(UserId user, DeviceId device, Route route) {
            this(user, device, route, null);
        }

        public RosterStore.ConnectedDevice entry() {
            return new RosterStore.ConnectedDevice(user, device, route.connection());
        }
    }

    /** The answer to {@link #take}. */
    sealed interface TakeResult {
        /**
         * The claim holds the lease.
         *
         * @param replaced the other connection that held it until now, if any
         * @param flapped whether the account went offline in the last minute, by anything but a clean close
         */
        record Held(SettleResult settled, @Nullable Route replaced, boolean flapped) implements TakeResult {}

        /** The user has been erased. */
        record Fenced() implements TakeResult {}

        /** A connection with a later id (or the same id and a route that sorts later as text) holds the lease. */
        record Outranked() implements TakeResult {}

        /** The user's other devices already hold as many leases as are allowed. */
        record TooManyDevices() implements TakeResult {}
    }

    /** The stored account, and the state that its devices' leases give. The stored state may lag behind that. */
    record AccountRead(@Nullable Account account, State leased) {}

    /**
     * Sets the lease and route to run out after {@code time}, lists the device with its holder and session, notes the activity,
     * records an event (unless it only repeats the last take), and settles. A refused take changes nothing.
     */
    CompletableFuture<TakeResult> take(
            Claim claim, State state, Duration time, Instant heardAt, Cause cause, int maxDevices);

    /**
     * As {@link #take} with the cause {@code CHANGED}, but only if the device is listed and has a lease with this
     * claim's route. Otherwise it is empty and changes nothing, so it never creates a lease.
     */
    CompletableFuture<Optional<SettleResult>> change(Claim claim, State state, Duration time, Instant heardAt);

    /**
     * Gives whatever lease and route the device has a fresh {@code time}, and creates neither. True if they are this
     * claim's route and this state. This is the hot path, and the one method that need not be atomic.
     */
    CompletableFuture<Boolean> renew(Claim claim, State state, Duration time);

    /**
     * If the route is this claim's: makes lease and route run out after {@code time} unless they do so sooner, notes
     * the activity, records a {@code BROKEN} event, and is true.
     */
    CompletableFuture<Boolean> shorten(Claim claim, Duration time, Instant heardAt);

    /**
     * If the route is this claim's or gone: deletes the lease and route, notes the activity, and unlists the device
     * with an event of this cause if it was listed. Then settles, whoever's the route is.
     *
     * @param assumeOnline what to do if the account has no record and no other lease: true records a transition to
     *     offline, as if it had been online; false leaves it without a record
     */
    CompletableFuture<SettleResult> release(Claim claim, Instant heardAt, Cause cause, boolean assumeOnline);

    /**
     * Notes the activity of a connection that held a lease, and settles nothing. If the store has lost the connection
     * (the account has no record, or has been offline since before it began), the next settle is a transition, as if
     * the account had been online; until then, and for a day at most, the account reads as having no record.
     */
    CompletableFuture<Void> noteActivity(Claim claim, Instant heardAt);

    /**
     * Settles the account. First it notes the activity, and deals with the <b>strays</b>, which are devices that may
     * have keys without being listed: it lists each that has a lease, and deletes the route of each that has none. It
     * never deletes a lease.
     */
    CompletableFuture<SettleResult> settle(UserId user, Set<DeviceId> strays, @Nullable Activity activity, Cause cause);

    /** The answer to {@link #markSaved}. */
    enum SaveResult {
        MARKED,
        /** It was marked already, or has moved on. */
        UNCHANGED,
        /** The user has been erased, so what was saved must go again. */
        FENCED
    }

    /** If the account is still offline at this revision, clears its unsaved mark. Its record then expires in a day, unless it is unsent. */
    CompletableFuture<SaveResult> markSaved(UserId user, long revision);

    /** If the account is still at this revision, which had this state, clears its unsent mark. An offline record that is saved then expires in a day. */
    CompletableFuture<Void> markSent(UserId user, State state, long revision);

    /**
     * If the device is listed with this claim's route, keeps the names of the connection's rooms for {@link #inspect}. They go
     * when the device is unlisted, or another connection takes its lease.
     */
    CompletableFuture<Void> putRooms(Claim claim, List<RoomName> rooms);

    /**
     * Writes nothing, so that it works with read-only credentials. While each device that took a lease still has one, the
     * leased state may be taken from the stored one.
     */
    CompletableFuture<AccountRead> read(UserId user);

    /**
     * A cheaper {@link #inspect}, for telling that an account is sound. It need not be atomic, and may leave out the events, the
     * sessions and the rooms, and give the caller's time for the store's.
     */
    default CompletableFuture<AccountSnapshot> glance(UserId user, Set<DeviceId> strays) {
        return inspect(user, strays);
    }

    /** The nodes that hold the user's devices. Writes nothing. */
    CompletableFuture<Set<NodeId>> routes(UserId user);

    /** Writes nothing, so that it works with read-only credentials. */
    CompletableFuture<AccountSnapshot> inspect(UserId user, Set<DeviceId> strays);
}
