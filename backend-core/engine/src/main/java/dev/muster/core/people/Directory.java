package dev.muster.core.people;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The durable store's profiles and friendships. A read sees every write that has completed, from any node. */
public interface Directory {
    CompletableFuture<Profile> profile(UserId user);

    /** Each user's profile, in order. A store may read them together. */
    default CompletableFuture<List<Profile>> profiles(List<UserId> users) {
        return Futures.each(users, this::profile);
    }

    /** Writes only the fields that the patch has, so that patches of different fields never undo each other. */
    CompletableFuture<Void> patch(UserId user, ProfilePatch patch);

    CompletableFuture<Set<UserId>> friends(UserId user);

    /** Stores both directions of each friendship together. Takes any number, and is safe to repeat. */
    CompletableFuture<Void> befriend(Collection<Friendship> friendships);

    /** Removes both directions together. */
    CompletableFuture<Void> unfriend(Friendship friendship);
}
