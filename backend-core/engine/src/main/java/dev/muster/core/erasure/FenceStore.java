package dev.muster.core.erasure;

import dev.muster.core.archive.Archive;
import dev.muster.core.bus.Topic;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Digests;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Reads and writes fences in both stores, and tells the nodes of each change. It may be used from any thread. */
public record FenceStore(Archive archive, LiveFenceStore live, TypedBus bus, String salt) {
    static final Topic<Fence> CHANGES = new Topic<>("fences", Fence.class);

    private static final Instant END_OF_TIME = Instant.parse("9999-01-01T00:00:00Z");

    public String digest(UserId user) {
        return Digests.of(salt, user);
    }

    String digestOfTokens(UserId user) {
        return Digests.of("tokens of " + salt, user);
    }

    /** The fence that refuses every token of a user that has been issued until now. */
    public Fence withdrawing(UserId user, Instant now) {
        return new Fence(digestOfTokens(user), live.slotOf(user), now, Fence.Stage.WITHDRAWN, now);
    }

    /** The fence that begins an erasure. */
    public Fence closing(UserId user, Instant now) {
        return new Fence(digest(user), live.slotOf(user), now, Fence.Stage.ERASING, now);
    }

    /** The durable store comes first, so that a fence that anyone has acted on is never lost. */
    public CompletableFuture<Void> write(Fence fence) {
        return archive.put(Archive.Series.FENCES, Archive.Entry.of(fence.changedAt(), fence.digest(), fence))
                .thenCompose(kept -> live.set(salt, fence))
                .thenCompose(mirrored -> bus.publish(CHANGES, fence));
    }

    CompletableFuture<List<Fence>> changedSince(Instant time) {
        return archive.read(Archive.Series.FENCES, time, END_OF_TIME, Integer.MAX_VALUE)
                .thenApply(entries ->
                        entries.stream().map(entry -> entry.as(Fence.class)).toList());
    }
}
