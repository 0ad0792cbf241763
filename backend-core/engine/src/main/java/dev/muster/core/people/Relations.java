package dev.muster.core.people;

import dev.muster.core.model.UserId;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * A viewer's friends and blocks, for privacy checks. A block hides a friendship, but does not end it.
 *
 * @param blocked those whom the viewer has blocked, and those who have blocked the viewer
 */
public record Relations(Set<UserId> friends, Set<UserId> blocked) {
    public static CompletableFuture<Relations> read(Directory directory, BlockStore blocks, UserId viewer) {
        return directory.friends(viewer).thenCombine(blocks.blocksOf(viewer), Relations::of);
    }

    public static Relations of(Set<UserId> friends, BlockStore.Lists blocks) {
        Set<UserId> blocked = blocks.eitherWay();
        return new Relations(new PackedIds(friends), blocked.isEmpty() ? Set.of() : new PackedIds(blocked));
    }

    /** The friends who may be shown nearby. */
    public Set<UserId> unblockedFriends() {
        return blocked.isEmpty()
                ? friends
                : friends.stream()
                        .filter(friend -> !blocked.contains(friend))
                        .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
