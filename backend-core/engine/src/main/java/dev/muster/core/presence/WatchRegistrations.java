package dev.muster.core.presence;

import dev.muster.core.erasure.Fences;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.NodeRoster;
import dev.muster.core.fleet.RecentRemovals;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.UserId;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Tells the live store which users this node watches. The node is registered once, however many of its connections
 * watch.
 */
final class WatchRegistrations {
    private final WatcherStore store;
    private final NodeRoster<UserId> roster;
    private final Fences fences;
    private final NodeId self;
    private final RecentRemovals removals;
    private final Loop loop;
    private final Consumer<UserId> checkAgain;

    /** {@code checkAgain} is given each user whose removal a failover may have undone. */
    WatchRegistrations(
            WatcherStore store,
            NodeRoster<UserId> roster,
            Fences fences,
            Membership membership,
            Loop loop,
            Consumer<UserId> checkAgain) {
        this.store = store;
        this.roster = roster;
        this.fences = fences;
        this.loop = loop;
        this.checkAgain = checkAgain;
        self = membership.self();
        removals = membership.removals();
    }

    /** An erased user must have no key in the store, so they may be watched but not registered. */
    boolean isAllowed(UserId user) {
        return !fences.isClosed(user);
    }

    /** The roster is written first, so that a reaper can find every registration of a node that dies. */
    CompletableFuture<Void> add(UserId user) {
        return loop.on(roster.add(user).thenCompose(listed -> store.add(user, self)));
    }

    CompletableFuture<Void> remove(UserId user) {
        return loop.on(store.remove(user, self)).thenRun(() -> {
            roster.remove(user);
            removals.remember(user, () -> checkAgain.accept(user));
        });
    }
}
