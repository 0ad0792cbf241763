package dev.muster.core.ops;

import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.Finding;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a user shows as they do. It holds no coordinates.
 *
 * @param at when it was read
 * @param state what a reader is told; null, as are stored and recomputed, when that cannot be known
 * @param next when the state will change if nothing more is heard; null if it will not
 * @param stored the state in the account's record; null also if there is no record
 * @param recomputed the state by the leases
 * @param findings all that a sweep would find, except an unsent event; the verdict names the gravest
 * @param events newest first
 * @param watchedFrom the names of the nodes that have a watcher
 * @param privacy null when the durable store cannot be read
 * @param sharing null when the live store cannot be read
 * @param rider null unless the user is known to have pinged as a rider
 * @param eventUnsent true if the event of the latest change has yet to reach the receivers, and otherwise null
 */
@SchemaName("UserReport")
public record UserReport(
        UserId user,
        Instant at,
        @Nullable State state,
        @Nullable Instant lastSeen,
        Verdict verdict,
        @Nullable Next next,
        @Nullable State stored,
        @Nullable State recomputed,
        long revision,
        List<Finding> findings,
        List<Device> devices,
        List<DeviceEventView> events,
        List<String> watchedFrom,
        @Nullable Privacy privacy,
        @Nullable SharingSummary sharing,
        @Nullable RiderSummary rider,
        @Nullable Boolean eventUnsent) {

    /** For a user about whom the live store could not be asked. */
    public static UserReport unreachable(UserId user, Instant at, String why, @Nullable Privacy privacy) {
        Verdict verdict = new Verdict(Verdict.Kind.UNREACHABLE, "Cannot tell: " + why);
        return new UserReport(
                user, at, null, null, verdict, null, null, null, 0, List.of(), List.of(), List.of(), List.of(), privacy,
                null, null, null);
    }

    /**
     * One device.
     *
     * @param state {@code OFFLINE} for a listed device with no lease
     * @param node the name of the node that holds it, or last held it
     * @param nodeAlive null if the registry cannot be read
     * @param leaseMs time left; null with no lease, or a lease that never runs out
     * @param rooms those that it is in; null if none
     */
    @SchemaName("UserReportDevice")
    public record Device(
            DeviceId device,
            State state,
            @Nullable String node,
            @Nullable Boolean nodeAlive,
            @Nullable Long leaseMs,
            @Nullable List<RoomName> rooms) {}

    @SchemaName("UserReportNext")
    public record Next(Instant at, State state, String text) {}

    /** Something that happened to a device, and its state afterwards. */
    @SchemaName("UserReportEvent")
    public record DeviceEventView(Instant at, DeviceId device, Cause cause, State state) {}

    @SchemaName("UserReportPrivacy")
    public record Privacy(@Nullable String name, boolean hideLastSeen, boolean invisible, int friends) {}

    /**
     * The user's sharing rules.
     *
     * @param precision {@code none}, {@code coarse} or {@code exact}; null, as is until, when sharing is off
     * @param positionAt when the cached position was measured; null if there is none
     */
    @SchemaName(value = "UserReportSharing", alias = "UserReportShares")
    public record SharingSummary(
            boolean enabled,
            @Nullable String precision,
            int overrides,
            @Nullable Instant until,
            @Nullable Instant positionAt) {}

    @SchemaName("UserReportRider")
    public record RiderSummary(boolean online, Instant lastPingAt) {}
}
