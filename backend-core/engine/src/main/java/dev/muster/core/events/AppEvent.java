package dev.muster.core.events;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.State;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.model.ZoneName;
import dev.muster.core.text.Hashes;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that the app's backend is told. Its id is made from what happened, so a repeat has the same one. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@SchemaName("AppEvent")
public sealed interface AppEvent {
    String id();

    Instant at();

    EventType kind();

    /** The user whom it names, and by whom Kafka keys it. */
    Optional<UserId> subject();

    /** A user's state has changed. It is the true state, whatever the user hides. */
    @JsonTypeName("presence")
    @SchemaName("PresenceEvent")
    record Presence(
            String id,
            Instant at,
            UserId user,
            State state,
            long revision,
            @Nullable Instant lastSeen) implements AppEvent {
        public static Presence of(UserId user, State state, long revision, @Nullable Instant lastSeen) {
            return new Presence(
                    idOf("presence", user.value(), revision),
                    Instant.ofEpochMilli(revision / 1000),
                    user,
                    state,
                    revision,
                    lastSeen);
        }

        @Override
        public EventType kind() {
            return EventType.PRESENCE;
        }

        @Override
        public Optional<UserId> subject() {
            return Optional.of(user);
        }
    }

    @JsonTypeName("message")
    @SchemaName("MessageEvent")
    record Message(String id, Instant at, ThreadId thread, long seq, UserId from) implements AppEvent {
        public static Message of(ThreadId thread, long seq, UserId from, Instant at) {
            return new Message(idOf("message", thread.value(), seq), at, thread, seq, from);
        }

        @Override
        public EventType kind() {
            return EventType.MESSAGE;
        }

        @Override
        public Optional<UserId> subject() {
            return Optional.of(from);
        }
    }

    @JsonTypeName("rider")
    @SchemaName("RiderEvent")
    record Rider(String id, Instant at, UserId rider, RiderStatus status) implements AppEvent {
        public static Rider of(UserId rider, RiderStatus status, Instant at) {
            return new Rider(idOf("rider-" + status.word(), rider.value(), at.toEpochMilli()), at, rider, status);
        }

        @Override
        public EventType kind() {
            return EventType.RIDER;
        }

        @Override
        public Optional<UserId> subject() {
            return Optional.of(rider);
        }
    }

    @JsonTypeName("zone")
    @SchemaName("ZoneEvent")
    record Zone(String id, Instant at, UserId rider, ZoneName zone, Change change) implements AppEvent {
        public enum Change implements WireEnum {
            ENTER,
            EXIT
        }

        public static Zone of(UserId rider, ZoneName zone, Change change, Instant at) {
            return new Zone(
                    idOf("zone-" + change.word(), rider + "\t" + zone, at.toEpochMilli()), at, rider, zone, change);
        }

        @Override
        public EventType kind() {
            return EventType.ZONE;
        }

        @Override
        public Optional<UserId> subject() {
            return Optional.of(rider);
        }
    }

    @JsonTypeName("location")
    @SchemaName("LocationEvent")
    record Location(String id, Instant at, UserId user, double latitude, double longitude) implements AppEvent {
        public static Location of(UserId user, Position position, Instant at, long version) {
            return new Location(
                    idOf("location", user.value(), version), at, user, position.latitude(), position.longitude());
        }

        @Override
        public EventType kind() {
            return EventType.LOCATION;
        }

        @Override
        public Optional<UserId> subject() {
            return Optional.of(user);
        }

        /** Leaves out the position, so that no log line can carry it by accident. */
        @Override
        public String toString() {
            return id;
        }
    }

    /** Transitions may have been lost, so the receiver must list who is online. */
    @JsonTypeName("resync")
    @SchemaName("ResyncEvent")
    record Resync(String id, Instant at) implements AppEvent {
        static Resync of(NodeId sender, Instant at) {
            return new Resync(idOf("resync", sender.toString(), Clock.micros(at)), at);
        }

        @Override
        public EventType kind() {
            return EventType.RESYNC;
        }

        @Override
        public Optional<UserId> subject() {
            return Optional.empty();
        }
    }

    private static String idOf(String type, String owner, long number) {
        return type + "_" + Long.toUnsignedString(Hashes.of(owner), Character.MAX_RADIX) + "_" + number;
    }
}
