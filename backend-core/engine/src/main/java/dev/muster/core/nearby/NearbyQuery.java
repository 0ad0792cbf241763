package dev.muster.core.nearby;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Profile;
import dev.muster.core.people.Relations;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Computes a viewer's list from the stores, friend by friend. The pushes to that viewer add up to the same list. */
public final class NearbyQuery {
    /** Few enough that other work gets in between. */
    private static final int READ_AT_ONCE = 32;

    private final PositionStore positions;
    private final Function<UserId, CompletableFuture<Relations>> relationsOf;
    private final Function<UserId, CompletableFuture<Profile>> profileOf;
    private final Loop loop;
    private final double radiusMeters;

    public NearbyQuery(
            PositionStore positions,
            Function<UserId, CompletableFuture<Relations>> relationsOf,
            Function<UserId, CompletableFuture<Profile>> profileOf,
            Loop loop,
            double radiusMeters) {
        this.positions = positions;
        this.relationsOf = relationsOf;
        this.profileOf = profileOf;
        this.loop = loop;
        this.radiusMeters = radiusMeters;
    }

    /** Nearest first. A viewer with no position sees nobody. It fails if any friend cannot be read. */
    public CompletableFuture<List<VisibleFriend>> nearby(UserId viewer) {
        return nearby(viewer, CompletableFuture::failedFuture);
    }

    /** As {@link #nearby(UserId)}, with the caller deciding what a friend who cannot be read does to the result. */
    CompletableFuture<List<VisibleFriend>> nearby(
            UserId viewer, Function<Throwable, CompletableFuture<Void>> ifUnreadable) {
        List<VisibleFriend> found = new ArrayList<>();
        return positions
                .read(viewer)
                .thenComposeAsync(
                        own -> {
                            Fix fix = own.fix();
                            return fix == null
                                    ? Futures.done()
                                    : loop.on(relationsOf.apply(viewer))
                                            .thenCompose(relations -> Futures.inBatches(
                                                    List.copyOf(relations.unblockedFriends()),
                                                    READ_AT_ONCE,
                                                    friend -> look(viewer, fix.position(), friend, found)
                                                            .exceptionallyCompose(ifUnreadable)));
                        },
                        loop)
                .thenApply(done -> found.stream()
                        .sorted(VisibleFriend.NEAREST_FIRST)
                        .limit(NearbySettings.MAX_SHOWN)
                        .toList());
    }

    private CompletableFuture<Void> look(UserId viewer, Position from, UserId friend, List<VisibleFriend> found) {
        return loop.on(positions.read(friend)).thenCompose(reading -> {
            Optional<VisibleFriend> near = reading.fix() == null || reading.rules() == null
                    ? Optional.empty()
                    : VisibleFriend.of(
                            friend,
                            reading.fix().position(),
                            reading.rules().sharing().precisionFor(viewer),
                            from,
                            radiusMeters);
            return near.isEmpty()
                    ? Futures.done()
                    : loop.on(profileOf.apply(friend))
                            .thenAccept(profile ->
                                    near.filter(any -> !profile.invisible()).ifPresent(found::add));
        });
    }
}
