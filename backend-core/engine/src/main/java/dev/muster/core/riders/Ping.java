package dev.muster.core.riders;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.muster.core.bus.Topic;
import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An accepted ping. A rider's latest ping is their state. Each ping is also an entry in the lane's queue and a row in
 * the durable store. It carries its own end times, so a later change of settings does not change past active time.
 *
 * @param at when the rider was alive, to the millisecond
 * @param online false if the ping said {@code offline}
 * @param location the last one known, for a ping that had none worth taking
 * @param earnsUntil where its active time ends, unless the next ping comes sooner
 * @param fixAt when the phone took {@code location}; null if that is {@code at}
 * @param accuracy of {@code location}, in metres
 * @param zones those that the rider has entered and not left
 * @param futureTimes the last few times that a phone with a fast clock gave, by which its resends are known
 * @param freed whether the last explicit ping only ended {@code busy}, so that it may be repeated
 */
public record Ping(
        UserId rider,
        Instant at,
        boolean online,
        @Nullable IndexedPosition location,
        Instant earnsUntil,
        Instant onlineUntil,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean busy,
        @Nullable Instant fixAt,
        @Nullable Double accuracy,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ZoneName> zones,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Instant> futureTimes,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean freed) {

    public Ping {
        zones = requireNonNullElse(zones, List.of());
        futureTimes = requireNonNullElse(futureTimes, List.of());
    }

    static Ping of(UserId rider, Instant at, RiderStatus status, @Nullable RiderFix fix, RiderSettings settings) {
        boolean online = status != RiderStatus.OFFLINE;
        return new Ping(
                rider,
                at,
                online,
                fix == null ? null : fix.location(),
                online ? at.plus(settings.window()) : at,
                online ? at.plus(settings.onlineFor()) : at,
                status == RiderStatus.BUSY,
                fix == null || fix.at().equals(at) ? null : fix.at(),
                fix == null ? null : fix.accuracy(),
                List.of(),
                List.of(),
                false);
    }

    public static Ping online(UserId rider, Instant at, Position position, RiderSettings settings) {
        return of(rider, at, RiderStatus.ONLINE, new RiderFix(IndexedPosition.at(position), at, null), settings);
    }

    public static Ping offline(UserId rider, Instant at, @Nullable IndexedPosition location) {
        return new Ping(rider, at, false, location, at, at, false, null, null, List.of(), List.of(), false);
    }

    /** The channel on which each of a rider's pings is published. */
    public static Topic<Ping> topicOf(UserId rider) {
        return new Topic<>("rider:" + rider, Ping.class);
    }

    Ping inZones(List<ZoneName> names) {
        return new Ping(
                rider, at, online, location, earnsUntil, onlineUntil, busy, fixAt, accuracy, names, futureTimes, freed);
    }

    Ping remembering(List<Instant> times, boolean wasFreed) {
        return new Ping(
                rider, at, online, location, earnsUntil, onlineUntil, busy, fixAt, accuracy, zones, times, wasFreed);
    }

    /** An online ping again, a millisecond later and with the same ends. So it changes the rider, but is no sign of life. */
    Ping amended(@Nullable RiderFix fix, boolean isBusy) {
        return new Ping(
                rider,
                at.plusMillis(1),
                true,
                fix == null ? null : fix.location(),
                earnsUntil,
                onlineUntil,
                isBusy,
                fix == null ? null : fix.at(),
                fix == null ? null : fix.accuracy(),
                zones,
                futureTimes,
                freed || (busy && !isBusy));
    }

    public boolean isOnlineAt(Instant now) {
        return online && now.isBefore(onlineUntil);
    }

    /** As the ping gave it, whether or not it has lapsed. */
    public RiderStatus status() {
        return !online ? RiderStatus.OFFLINE : busy ? RiderStatus.BUSY : RiderStatus.ONLINE;
    }

    public RiderStatus statusAt(Instant now) {
        return isOnlineAt(now) ? status() : RiderStatus.OFFLINE;
    }

    /** When {@code location} was taken. Null if there is none. */
    public @Nullable Instant positionAt() {
        return location == null ? null : requireNonNullElse(fixAt, at);
    }

    @Nullable
    RiderFix fix() {
        return location == null ? null : new RiderFix(location, requireNonNullElse(fixAt, at), accuracy);
    }

    public ActivePeriod period() {
        return new ActivePeriod(at, earnsUntil);
    }
}
