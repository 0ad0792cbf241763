package dev.muster.core.ops.direct;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Loop;
import dev.muster.core.model.State;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.NearbyQuery;
import dev.muster.core.nearby.NearbySettings;
import dev.muster.core.nearby.PositionStore;
import dev.muster.core.nearby.Precision;
import dev.muster.core.nearby.VisibleFriend;
import dev.muster.core.ops.SeenBy;
import dev.muster.core.ops.UserReport;
import dev.muster.core.people.BlockStore;
import dev.muster.core.people.Directory;
import dev.muster.core.people.Profile;
import dev.muster.core.people.Relations;
import dev.muster.core.presence.PresenceStatus;
import dev.muster.core.presence.Visibility;
import dev.muster.core.presence.VisiblePresence;
import dev.muster.core.repair.Finding;
import dev.muster.core.report.SharedSettings;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Explains how one user appears to a viewer, by applying the features' own privacy rules to what the stores hold. */
record VisibilityCheck(
        UserReport user,
        UserId viewer,
        Profile profile,
        Set<UserId> friends,
        BlockStore.Lists viewersBlocks,
        PositionStore.StoredPosition its,
        PositionStore.StoredPosition viewers,
        SharedSettings terms) {
    static CompletableFuture<SeenBy> read(OpsStores opsStores, UserReport user, UserId viewer, Loop loop) {
        Directory directory = opsStores.requireDurable().directory();
        CompletableFuture<Profile> profile = directory.profile(user.user());
        CompletableFuture<Set<UserId>> friends = directory.friends(viewer);
        CompletableFuture<BlockStore.Lists> blocks =
                opsStores.requireDurable().blocks().blocksOf(viewer);
        CompletableFuture<PositionStore.StoredPosition> its =
                opsStores.positions().read(user.user());
        CompletableFuture<PositionStore.StoredPosition> viewers =
                opsStores.positions().read(viewer);
        CompletableFuture<FleetReports> fleet = FleetReports.readSettings(opsStores.reports());
        return CompletableFuture.allOf(profile, friends, blocks, its, viewers, fleet)
                .thenApply(all -> new VisibilityCheck(
                        user,
                        viewer,
                        profile.join(),
                        friends.join(),
                        blocks.join(),
                        its.join(),
                        viewers.join(),
                        fleet.join().terms().orElse(opsStores.settings())))
                .thenCompose(check -> {
                    SeenBy seen = check.judge();
                    return seen.nearby() && check.friends.size() > NearbySettings.MAX_SHOWN
                            ? new NearbyQuery(
                                            opsStores.positions(),
                                            same -> completedFuture(check.relations()),
                                            directory::profile,
                                            loop,
                                            check.terms.radiusMeters())
                                    .nearby(viewer)
                                    .thenApply(list -> list.stream()
                                                    .anyMatch(
                                                            near -> near.user().equals(user.user()))
                                            ? seen
                                            : crowdedOut(seen))
                            : completedFuture(seen);
                });
    }

    private static SeenBy crowdedOut(SeenBy seen) {
        return new SeenBy(
                seen.user(),
                seen.viewer(),
                seen.state(),
                seen.lastSeen(),
                seen.presenceReason(),
                false,
                "In range, but the viewer's list is full with " + NearbySettings.MAX_SHOWN
                        + " friends who are nearer.");
    }

    private SeenBy judge() {
        if (user.state() == null) {
            throw new Unavailable(user.verdict().text());
        }
        Visibility visibility = Visibility.of(viewer, user.user(), profile, relations(), terms.openToAll());
        VisiblePresence seen =
                visibility.show(user.user(), new PresenceStatus(user.state(), user.revision(), user.lastSeen()), null);
        String why = switch (visibility) {
            case NONE -> block().orElse("They are not friends.");
            case MASKED -> "This user is invisible.";
            case WITHOUT_TIMES -> "This user hides their last seen.";
            case FULL ->
                user.findings().contains(Finding.GHOST)
                        ? "An open chat may still show "
                                + requireNonNull(user.stored()).word() + ", until this user is repaired."
                        : "Nothing is hidden.";
        };
        Optional<String> obstacle = obstacle();
        return new SeenBy(
                user.user(),
                viewer,
                seen.state().word(),
                seen.lastSeen(),
                why,
                obstacle.isEmpty(),
                obstacle.orElseGet(() -> "In range, at " + precision().word() + " precision."));
    }

    private Relations relations() {
        return Relations.of(friends, viewersBlocks);
    }

    private Optional<String> block() {
        if (viewersBlocks.blockedBy().contains(user.user())) {
            return Optional.of("This user has blocked the viewer.");
        }
        return viewersBlocks.blocked().contains(user.user())
                ? Optional.of("The viewer has blocked this user.")
                : Optional.empty();
    }

    private Optional<String> obstacle() {
        if (block().isPresent()) {
            return block();
        } else if (!friends.contains(user.user())) {
            return Optional.of("They are not friends.");
        } else if (profile.invisible()) {
            return Optional.of("This user is invisible.");
        } else if (!isSharing(its)) {
            return Optional.of("This user is not sharing.");
        } else if (precision() == Precision.NONE) {
            return Optional.of("This user shares nothing with the viewer.");
        } else if (its.fix() == null) {
            return Optional.of(
                    user.state() == State.OFFLINE ? "This user is offline." : "This user has sent no recent position.");
        } else if (!isSharing(viewers)) {
            return Optional.of("The viewer is not sharing, and so sees nobody.");
        } else if (viewers.fix() == null) {
            return Optional.of("The viewer has sent no recent position.");
        }
        return VisibleFriend.of(
                                user.user(),
                                its.fix().position(),
                                precision(),
                                viewers.fix().position(),
                                terms.radiusMeters())
                        .isPresent()
                ? Optional.empty()
                : Optional.of("They are over " + Math.round(terms.radiusMeters()) + " m apart.");
    }

    private Precision precision() {
        return requireNonNull(its.rules()).sharing().precisionFor(viewer);
    }

    private boolean isSharing(PositionStore.StoredPosition reading) {
        return reading.rules() != null && reading.rules().sharing().isOnAt(user.at());
    }
}
