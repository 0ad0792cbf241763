package dev.muster.core.sim.week;

import dev.muster.core.archive.Archive;
import dev.muster.core.archive.Event;
import dev.muster.core.erasure.Fences;
import dev.muster.core.model.UserId;
import dev.muster.core.presence.LastSeenStore;
import dev.muster.core.store.DurableStore;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Where the past is written: the running demo's durable store.
 *
 * @param fences a running node's, so that a user who is erased meanwhile is given no past
 */
public record PastStores(DurableStore durable, Fences fences) {
    private static final UserId NOBODY = new UserId("simulated-week");

    /** Completes when the writes so far have been stored. It sends one that changes nothing through the same queues. */
    CompletableFuture<Void> written() {
        return fences.guardLate(NOBODY, Instant.MAX, () -> durable.sessions().expire(Instant.EPOCH));
    }

    LastSeenStore lastSeen() {
        return new LastSeenStore() {
            @Override
            public CompletableFuture<Void> save(UserId user, LastSeen lastSeen) {
                return fences.guardLate(
                        user, lastSeen.activity().at(), () -> durable.lastSeen().save(user, lastSeen));
            }

            @Override
            public CompletableFuture<Optional<LastSeen>> load(UserId user) {
                return durable.lastSeen().load(user);
            }
        };
    }

    /** Returns the archive, as one that marks each event as simulated. */
    Archive archive() {
        Archive archive = durable.archive();
        return new Archive() {
            @Override
            public CompletableFuture<Void> put(Series series, Entry entry) {
                boolean isEvent = series == Series.EVENTS || series == Series.NEWER_EVENTS || series == Series.AUDIT;
                return archive.put(
                        series, isEvent ? Entry.of(entry.at(), entry.id(), marked(entry.as(Event.class))) : entry);
            }

            @Override
            public CompletableFuture<Void> remove(Series series, Entry entry) {
                return archive.remove(series, entry);
            }

            @Override
            public CompletableFuture<List<Entry>> read(Series series, Instant from, Instant to, int limit) {
                return archive.read(series, from, to, limit);
            }
        };
    }

    private static Event marked(Event event) {
        return new Event(
                event.at(),
                event.kind(),
                event.subject(),
                "Simulated: " + event.text(),
                event.length(),
                event.slots(),
                event.by());
    }
}
