package dev.muster.core.riders;

import dev.muster.core.archive.Archive;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps unsent crossings in the durable store, for a node whose lanes end with its process. With Redis there is no need: the
 * lanes outlive any node.
 */
public record CrossingJournal(Archive archive) {
    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T00:00:00Z");

    CompletableFuture<Void> add(Crossings crossings) {
        return archive.put(Archive.Series.CROSSINGS, entry(crossings));
    }

    CompletableFuture<Void> remove(List<Crossings> sent) {
        return Futures.every(sent.stream()
                .map(crossings -> archive.remove(Archive.Series.CROSSINGS, entry(crossings)))
                .toList());
    }

    /** Oldest first. */
    CompletableFuture<List<Crossings>> read() {
        return archive.read(Archive.Series.CROSSINGS, Instant.EPOCH, END_OF_TIME, Integer.MAX_VALUE)
                .thenApply(entries -> entries.stream()
                        .map(entry -> entry.as(Crossings.class))
                        .sorted(Comparator.comparing(Crossings::at))
                        .toList());
    }

    public UserDataSite userData() {
        return new UserDataSite(
                UserDataSite.Store.DURABLE,
                RiderStore.PLACE,
                rider -> of(rider).thenApply(found -> (long) found.size()),
                rider -> of(rider).thenCompose(this::remove));
    }

    private CompletableFuture<List<Crossings>> of(UserId rider) {
        return read().thenApply(all ->
                all.stream().filter(each -> each.rider().equals(rider)).toList());
    }

    private static Archive.Entry entry(Crossings crossings) {
        return Archive.Entry.of(crossings.at(), crossings.rider().value(), crossings);
    }
}
