package dev.muster.core.people;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fences;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Gatherer;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.people.PeopleChanges.Changed;
import dev.muster.core.telemetry.Telemetry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Profiles and friendships on one loop. It writes them, caches those in use, and tells the nodes when one changes. */
public final class People {
    private static final int PROFILES_READ_AT_ONCE = 64;

    private static final int UNFRIENDED_AT_ONCE = 100;

    private final Directory directory;
    private final Fences fences;
    private final SearchIndexer indexer;
    private final PeopleChanges changes;
    private final Loop loop;
    private final int maxFriends;
    private final WatchedCache<Profile> profiles;
    private final WatchedCache<Relations> relations;
    private final Reservations<UserId> joining;

    public People(
            Directory directory,
            BlockStore blocks,
            SearchIndexer indexer,
            Fences fences,
            PeopleChanges changes,
            Loop loop,
            Telemetry telemetry,
            int maxFriends) {
        this.fences = fences;
        this.indexer = indexer;
        this.directory = directory;
        this.changes = changes;
        this.loop = loop;
        this.maxFriends = maxFriends;
        profiles = new WatchedCache<>(
                loop, telemetry, new Gatherer<>(loop, PROFILES_READ_AT_ONCE, directory::profiles)::read);
        relations = new WatchedCache<>(loop, telemetry, user -> Relations.read(directory, blocks, user));
        joining = new Reservations<>(loop);
    }

    public CompletableFuture<Void> start() {
        return changes.listen(this::invalidate, new SingleFlight<>(loop, this::reread)::request);
    }

    /**
     * A user's friendships, as a place for erasure. Both directions go, so the user also leaves their friends' lists.
     */
    public static UserDataSite friendships(Directory directory, TypedBus bus) {
        return new UserDataSite(
                UserDataSite.Store.DURABLE,
                "Friendships",
                user -> directory.friends(user).thenApply(all -> (long) all.size()),
                user -> directory
                        .friends(user)
                        .thenCompose(all -> Futures.inBatches(
                                        List.copyOf(all),
                                        UNFRIENDED_AT_ONCE,
                                        friend -> directory.unfriend(new Friendship(user, friend)))
                                .thenCompose(done -> announceErased(user, all, bus))));
    }

    static CompletableFuture<Void> announceErased(UserId user, Set<UserId> others, TypedBus bus) {
        return PeopleChanges.publish(
                new Changed(
                        List.of(user),
                        Stream.concat(Stream.of(user), others.stream()).toList()),
                bus);
    }

    public Fences fences() {
        return fences;
    }

    public WatchedCache<Profile> profiles() {
        return profiles;
    }

    public WatchedCache<Relations> relations() {
        return relations;
    }

    /** In order, from the store. It may be called from any thread. */
    public CompletableFuture<List<Profile>> readProfiles(List<UserId> users) {
        return directory.profiles(users);
    }

    public CompletableFuture<Profile> patch(UserId user, ProfilePatch patch) {
        return announced(
                        fences.guard(List.of(user), () -> directory.patch(user, patch)),
                        new Changed(List.of(user), List.of()),
                        patch.invisible() != null || patch.hideLastSeen() != null)
                .whenCompleteAsync((written, failure) -> indexer.profileChanged(user), loop)
                .thenCompose(written -> directory.profile(user));
    }

    public CompletableFuture<Void> befriend(Friendship friendship) {
        UserId one = friendship.one();
        UserId other = friendship.other();
        return joining.during(
                Map.of(one, other, other, one),
                earlier -> checkRoom(one, other, earlier.apply(one))
                        .thenCompose(room -> checkRoom(other, one, earlier.apply(other)))
                        .thenCompose(room -> announced(
                                store(List.of(friendship), List.of(one, other)),
                                new Changed(List.of(), List.of(one, other)),
                                false)));
    }

    /**
     * For an import, which has already checked the limit. Returns the pairs that it left out because they name an
     * erased user.
     */
    public CompletableFuture<List<Friendship>> befriendAll(List<Friendship> friendships) {
        Predicate<Friendship> erased = pair -> fences.isClosed(pair.one()) || fences.isClosed(pair.other());
        List<Friendship> leftOut = friendships.stream().filter(erased).toList();
        List<Friendship> kept = friendships.stream().filter(erased.negate()).toList();
        List<UserId> users = kept.stream()
                .flatMap(pair -> Stream.of(pair.one(), pair.other()))
                .distinct()
                .toList();
        return store(kept, users)
                .thenCompose(written -> changes.publish(new Changed(List.of(), users)))
                .thenApply(told -> leftOut);
    }

    public CompletableFuture<Void> unfriend(Friendship friendship) {
        return announced(directory.unfriend(friendship), friendship.one(), friendship.other());
    }

    public CompletableFuture<Void> reread() {
        return reread(any -> true);
    }

    public CompletableFuture<Void> reread(Predicate<UserId> users) {
        return profiles.refresh(users).thenCompose(done -> relations.refresh(users));
    }

    /** Tells every node of a write that may part two users. */
    CompletableFuture<Void> announced(CompletableFuture<Void> write, UserId one, UserId other) {
        return announced(write, new Changed(List.of(), List.of(one, other)), true);
    }

    private CompletableFuture<Void> store(List<Friendship> friendships, List<UserId> users) {
        return fences.guard(users, () -> directory.befriend(friendships))
                .thenRunAsync(() -> users.forEach(indexer::stored), loop);
    }

    private CompletableFuture<Void> checkRoom(UserId user, UserId friend, Set<UserId> onTheirWay) {
        return directory.friends(user).thenAccept(has -> {
            if (!Reservations.fits(friend, has, onTheirWay, maxFriends)) {
                throw Refusal.pastLimit("friends per user", maxFriends, "limits.friends");
            }
        });
    }

    /** A write that failed may have been applied, so it is announced too. */
    private CompletableFuture<Void> announced(CompletableFuture<Void> write, Changed changed, boolean bearsOnPrivacy) {
        return write.whenCompleteAsync(
                (written, failure) -> {
                    invalidate(changed);
                    if (bearsOnPrivacy) {
                        changes.tellEveryNode(changed);
                    } else {
                        changes.tellHolders(changed);
                    }
                },
                loop);
    }

    private void invalidate(Changed changed) {
        changed.profiles().forEach(profiles::invalidate);
        changed.friends().forEach(relations::invalidate);
    }
}
