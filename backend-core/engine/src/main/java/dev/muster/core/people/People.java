package dev.muster.core.people;

import dev.muster.core.bus.Topic;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.erasure.Fences;
import dev.muster.core.erasure.UserDataSite;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Telemetry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Profiles and friendships on one node. It writes them, caches those in use, and tells every node when one changes. */
public final class People {
    private static final Topic<Changed> CHANGES = new Topic<>("people", Changed.class).redundantly();

    private static final int UNFRIENDED_AT_ONCE = 100;

    /** Tells every node which users' profiles to reload, and which users' friends and blocks. */
    record Changed(List<UserId> profiles, List<UserId> friends) {}

    private final Directory directory;
    private final Fences fences;
    private final SearchIndexer indexer;
    private final TypedBus bus;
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
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            int maxFriends) {
        this.fences = fences;
        this.indexer = indexer;
        this.directory = directory;
        this.bus = bus;
        this.loop = loop;
        this.maxFriends = maxFriends;
        profiles = new WatchedCache<>(loop, telemetry, directory::profile);
        relations = new WatchedCache<>(loop, telemetry, user -> Relations.read(directory, blocks, user));
        joining = new Reservations<>(loop);
    }

    public CompletableFuture<Void> start() {
        return bus.subscribe(CHANGES, this::invalidate, new SingleFlight<>(loop, this::reread)::request);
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
        return bus.publish(
                CHANGES,
                new Changed(
                        List.of(user),
                        Stream.concat(Stream.of(user), others.stream()).toList()));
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

    public CompletableFuture<Profile> patch(UserId user, ProfilePatch patch) {
        return announced(
                        fences.guard(List.of(user), () -> directory.patch(user, patch)),
                        new Changed(List.of(user), List.of()))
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
                        .thenCompose(room -> announced(store(List.of(friendship), List.of(one, other)), one, other)));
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
                .thenCompose(written -> bus.publish(CHANGES, new Changed(List.of(), users)))
                .thenApply(told -> leftOut);
    }

    public CompletableFuture<Void> unfriend(Friendship friendship) {
        return announced(directory.unfriend(friendship), friendship.one(), friendship.other());
    }

    public CompletableFuture<Void> reread() {
        return fences.reread().thenCompose(done -> profiles.refresh()).thenCompose(done -> relations.refresh());
    }

    /** Tells every node of a write to a friendship or a block between two users. */
    CompletableFuture<Void> announced(CompletableFuture<Void> write, UserId one, UserId other) {
        return announced(write, new Changed(List.of(), List.of(one, other)));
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
    private CompletableFuture<Void> announced(CompletableFuture<Void> write, Changed changed) {
        return write.whenCompleteAsync(
                (written, failure) -> {
                    invalidate(changed);
                    bus.send(CHANGES, changed);
                },
                loop);
    }

    private void invalidate(Changed changed) {
        changed.profiles().forEach(profiles::invalidate);
        changed.friends().forEach(relations::invalidate);
    }
}
