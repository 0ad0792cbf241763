package dev.muster.core.presence;

import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the live store holds about one user's presence, read at one moment.
 *
 * @param at by the store's clock
 * @param activity the latest that was recorded; a plain heartbeat records none
 * @param devices the listed devices, and those that the caller named and that have a lease or a route; sorted by id
 * @param events newest first
 */
public record AccountSnapshot(
        UserId user,
        Instant at,
        @Nullable Account account,
        @Nullable Activity activity,
        List<Device> devices,
        Set<NodeId> watchers,
        List<DeviceEvent> events) {

    /**
     * One device.
     *
     * @param state {@code OFFLINE} if it has no lease
     * @param left null if it has no lease, or a lease that never runs out
     * @param route null if it has none; {@link Route#UNREADABLE} if something else has written it
     * @param holder the node that last took its lease, which the account remembers for as long as the device is listed
     * @param sessions the last two that took its lease with history on, newest first, which it remembers as long
     * @param rooms those that the connection of {@code route} is in
     */
    public record Device(
            DeviceId id,
            boolean listed,
            State state,
            @Nullable Duration left,
            @Nullable Route route,
            @Nullable NodeId holder,
            List<OpenSession> sessions,
            List<RoomName> rooms) {
        public Optional<OpenSession> session(Route of) {
            return sessions.stream()
                    .filter(session -> session.route().equals(of))
                    .findFirst();
        }

        public boolean hasLease() {
            return state != State.OFFLINE;
        }
    }

    /** The state that the devices' leases give, which is what a settle would store. */
    public State recomputed() {
        return devices.stream().map(Device::state).reduce(State.OFFLINE, State::with);
    }

    /** Whether the device's socket is known to have gone, in which case its last heartbeat was noted at the time. */
    public boolean hasLostSocket(DeviceId device) {
        return socketLoss(device).isPresent();
    }

    public Optional<DeviceEvent> socketLoss(DeviceId device) {
        return events.stream()
                .filter(event -> event.device().equals(device))
                .findFirst()
                .filter(latest -> latest.cause() == Cause.BROKEN || latest.cause() == Cause.DRAINED);
    }

    public Optional<Device> device(DeviceId id) {
        return devices.stream().filter(device -> device.id().equals(id)).findFirst();
    }

    public State stored() {
        return account == null ? State.OFFLINE : account.state();
    }
}
