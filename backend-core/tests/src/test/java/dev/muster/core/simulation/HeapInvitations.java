package dev.muster.core.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.UserId;
import dev.muster.core.threads.InvitationStore;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The {@link HeapStore}'s counts of invitations. */
final class HeapInvitations implements InvitationStore {
    private final Map<UserId, DailyCount> counts = new HashMap<>();

    @Override
    public CompletableFuture<Optional<DailyCount>> countOf(UserId user) {
        return completedFuture(Optional.ofNullable(counts.get(user)));
    }

    @Override
    public CompletableFuture<Boolean> replaceCount(UserId user, DailyCount before, DailyCount after) {
        return completedFuture(
                before == null ? counts.putIfAbsent(user, after) == null : counts.replace(user, before, after));
    }

    @Override
    public UserDataSite userData() {
        return HeapStore.place(PLACE, counts.keySet(), UserId::equals);
    }
}
