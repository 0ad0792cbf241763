package dev.muster.core.threads;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.people.BlockStore;
import dev.muster.core.people.Directory;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Whom a user may contact: nobody who has blocked them, and only those whom {@code threads.audience} allows. */
record ContactRules(BlockStore blocks, Directory directory, ThreadSettings.Audience audience, Telemetry telemetry) {
    /** Checks that the caller may put these others in a thread. */
    CompletableFuture<Void> checkInvitation(UserId caller, List<UserId> others) {
        return blocks.blocksOf(caller).thenCompose(lists -> {
            if (others.stream().anyMatch(lists.blockedBy()::contains)) {
                throw blocked();
            }
            return switch (audience) {
                case ANYONE -> Futures.done();
                case NONE -> throw outsideAudience("Only the service opens threads and adds members");
                case FRIENDS ->
                    directory.friends(caller).thenAccept(friends -> {
                        if (!friends.containsAll(others)) {
                            throw outsideAudience("A user opens threads with, and adds, only their friends");
                        }
                    });
            };
        });
    }

    /** Checks that a member may open, rename or send in a thread. A block closes a direct thread, but never a group. */
    CompletableFuture<Void> checkNotBlocked(@Nullable UserId caller, ThreadInfo info) {
        return caller == null
                ? Futures.done()
                : info.partnerOf(caller)
                        .map(partner -> blocks.hasBlocked(partner, caller).thenAccept(hasBlocked -> {
                            if (hasBlocked) {
                                throw blocked();
                            }
                        }))
                        .orElseGet(Futures::done);
    }

    /** The message does not say that there is a block, or whose it is. */
    private Refusal blocked() {
        telemetry.count(Count.BLOCKED_ATTEMPTS);
        return new Refusal(Refusal.Code.FORBIDDEN, "A user whom this would reach is not taking messages from you.");
    }

    private Refusal outsideAudience(String rule) {
        telemetry.count(Count.AUDIENCE_REFUSED);
        return new Refusal(Refusal.Code.FORBIDDEN, rule + " (threads.audience).");
    }
}
