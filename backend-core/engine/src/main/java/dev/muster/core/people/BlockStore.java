package dev.muster.core.people;

import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.model.UserId;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The durable store's blocks. A read sees every write that has completed, from any node. */
public interface BlockStore {
    String PLACE = "Blocks";

    /** Whom a user has blocked, and who has blocked them. */
    record Lists(Set<UserId> blocked, Set<UserId> blockedBy) {
        public static final Lists EMPTY = new Lists(Set.of(), Set.of());

        public Set<UserId> eitherWay() {
            return Stream.concat(blocked.stream(), blockedBy.stream()).collect(Collectors.toSet());
        }
    }

    CompletableFuture<Lists> blocksOf(UserId user);

    /** Costs the same however many blocks either has. */
    CompletableFuture<Boolean> hasBlocked(UserId user, UserId other);

    /** Stores it under both users together. */
    CompletableFuture<Void> block(UserId user, UserId other);

    /** Leaves a block in the other direction as it is. */
    CompletableFuture<Void> unblock(UserId user, UserId other);

    /** Every row that names a user, under their own id and under others'. */
    UserDataSite userData();
}
