package dev.muster.core.riders;

import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A rider as callers see one. Someone who has never pinged is offline, with nothing else.
 *
 * @param online true for a busy rider too
 * @param positionAt when {@code location} was taken, which may be long before the last ping
 * @param accuracy of {@code location}, in metres
 * @param zones those that they have entered and not left
 * @param tags null if there are none, and in the answer to a ping, as is {@code dropped}
 * @param dropped the latest first
 */
@SchemaName("Rider")
public record Rider(
        UserId rider,
        boolean online,
        RiderStatus status,
        @Nullable Instant lastPingAt,
        @Nullable Instant onlineUntil,
        @Nullable IndexedPosition location,
        @Nullable Instant positionAt,
        @Nullable Double accuracy,
        @Nullable List<ZoneName> zones,
        @Nullable List<String> tags,
        @Nullable List<DroppedReport> dropped) {

    public static Rider of(UserId rider, @Nullable Ping latest, Instant now) {
        return of(rider, latest, Tags.NONE, List.of(), now);
    }

    private static Rider of(UserId rider, @Nullable Ping latest, Tags tags, List<DroppedReport> dropped, Instant now) {
        Optional<Ping> ping = Optional.ofNullable(latest);
        RiderStatus status = latest == null ? RiderStatus.OFFLINE : latest.statusAt(now);
        return new Rider(
                rider,
                status != RiderStatus.OFFLINE,
                status,
                ping.map(Ping::at).orElse(null),
                ping.map(Ping::onlineUntil).orElse(null),
                ping.map(Ping::location).orElse(null),
                ping.map(Ping::positionAt).orElse(null),
                ping.map(Ping::accuracy).orElse(null),
                ping.map(Ping::zones).map(Rider::unlessEmpty).orElse(null),
                unlessEmpty(tags.words()),
                unlessEmpty(dropped));
    }

    /** It writes nothing, and runs on any thread. */
    public static CompletableFuture<Rider> read(RiderLanes lanes, RiderStore store, UserId rider, Instant now) {
        RiderLane lane = lanes.of(rider);
        CompletableFuture<List<Tags>> tags = lane.tags(List.of(rider));
        CompletableFuture<List<DroppedReport>> dropped = lane.drops(rider);
        return lanes.latest(rider, store)
                .thenCompose(latest -> tags.thenCombine(
                        dropped, (its, reports) -> of(rider, latest.orElse(null), its.get(0), reports, now)));
    }

    private static <T> @Nullable List<T> unlessEmpty(List<T> list) {
        return list.isEmpty() ? null : list;
    }
}
