package dev.muster.core.threads;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.UserId;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** How many other users each user has added to threads on their latest day, across all nodes. */
public interface InvitationStore {
    String PLACE = "Invitations";

    /**
     * One user's count.
     *
     * @param day since 1970, in UTC
     * @param key stands for the request that was counted last, so that a repeat of it is not counted again
     */
    record DailyCount(long day, int count, String key) {}

    CompletableFuture<Optional<DailyCount>> countOf(UserId user);

    /**
     * Stores {@code after} if the user's count is still {@code before}, where null means that they have none. False if
     * not.
     */
    CompletableFuture<Boolean> replaceCount(UserId user, @Nullable DailyCount before, DailyCount after);

    UserDataSite userData();
}
