package dev.muster.core.ops.health;

import static java.time.Duration.ofDays;

import dev.muster.core.archive.Archive;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.Incident;
import dev.muster.core.ops.TimeRange;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The stored incidents. It may be used from any thread. */
public record IncidentStore(Archive archive) {
    private static final int LISTED = 500;

    /** Newest first. One may have begun long before the range. */
    public CompletableFuture<List<Incident>> overlapping(TimeRange range) {
        return read(range.to(), LISTED)
                .thenApply(all -> all.stream()
                        .filter(incident ->
                                incident.isOpen() || !incident.lastSeen().isBefore(range.from()))
                        .toList());
    }

    /** The sampled users, as a place for erasure. */
    public UserDataSite userData(Clock clock) {
        Function<UserId, CompletableFuture<List<Incident>>> naming = user -> read(
                        clock.now().plus(ofDays(1)), Integer.MAX_VALUE)
                .thenApply(all -> all.stream()
                        .filter(incident -> !incident.withoutUsers(user::equals).equals(incident))
                        .toList());
        return new UserDataSite(
                UserDataSite.Store.DURABLE,
                "Samples in incidents",
                user -> naming.apply(user).thenApply(found -> (long) found.size()),
                user -> naming.apply(user)
                        .thenCompose(
                                found -> Futures.each(found, incident -> write(incident.withoutUsers(user::equals))))
                        .thenRun(() -> {}));
    }

    CompletableFuture<Void> write(Incident incident) {
        return archive.put(Archive.Series.INCIDENTS, Archive.Entry.of(incident.start(), incident.id(), incident));
    }

    private CompletableFuture<List<Incident>> read(Instant to, int limit) {
        return archive.read(Archive.Series.INCIDENTS, Instant.EPOCH, to, limit)
                .thenApply(entries ->
                        entries.stream().map(entry -> entry.as(Incident.class)).toList());
    }
}
