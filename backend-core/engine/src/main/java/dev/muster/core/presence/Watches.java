package dev.muster.core.presence;

import dev.muster.core.bus.Post;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.Rosters;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.UserId;
import dev.muster.core.people.People;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** Everyone whom one node's connections watch. The node, not the connection, is registered with each of them. */
public final class Watches {
    private static final int READ_AT_ONCE = 256;

    private final Watchers store;
    private final Rosters rosters;
    private final Statuses statuses;
    private final People people;
    private final Membership membership;
    private final Post post;
    private final Loop loop;
    private final Telemetry telemetry;
    private final PresenceSettings settings;
    private final Map<UserId, Watched> byUser = new LinkedHashMap<>();

    public Watches(
            Watchers store,
            Rosters rosters,
            Statuses statuses,
            People people,
            Membership membership,
            Post post,
            Loop loop,
            Telemetry telemetry,
            PresenceSettings settings) {
        this.store = store;
        this.rosters = rosters;
        this.statuses = statuses;
        this.people = people;
        this.membership = membership;
        this.post = post;
        this.loop = loop;
        this.telemetry = telemetry;
        this.settings = settings;
    }

    public CompletableFuture<Void> start() {
        return post.subscribe(Change.inbox(membership.self()), change -> {
            Watched watched = byUser.get(change.user());
            if (watched != null) {
                watched.heard(change.status());
            }
        });
    }

    /** An empty watch list for a connection of this viewer. */
    public Watcher open(UserId viewer, Consumer<List<Seen>> push) {
        return new Watcher(this, viewer, push);
    }

    /** Reads every watched user again. One that cannot be read goes on trying by itself. */
    public CompletableFuture<Void> reread() {
        return each(Watched::refresh);
    }

    /** Registers every watch again, and then reads it. */
    public CompletableFuture<Void> restore() {
        return each(Watched::restore);
    }

    /** Takes an erased user's registration out of the store, and makes one again for an id that has come back. */
    public void followFences() {
        List.copyOf(byUser.values()).stream()
                .filter(watched -> isErased(watched.user()) || !watched.isRegistered())
                .forEach(Watched::pullSoon);
    }

    boolean isErased(UserId user) {
        return people.fences().isClosed(user);
    }

    private CompletableFuture<Void> each(Function<Watched, CompletableFuture<Void>> step) {
        return Futures.inBatches(List.copyOf(byUser.keySet()), READ_AT_ONCE, user -> {
            Watched watched = byUser.get(user);
            return watched == null ? Futures.done() : step.apply(watched).exceptionally(triesAgainByItself -> null);
        });
    }

    Watched watched(UserId user) {
        return byUser.computeIfAbsent(user, id -> {
            telemetry.move(Level.WATCHED_USERS, 1);
            return new Watched(this, id);
        });
    }

    void forget(Watched watched) {
        if (byUser.remove(watched.user(), watched)) {
            telemetry.move(Level.WATCHED_USERS, -1);
        }
    }

    /** The roster comes first, so that a reaper can find every registration. */
    CompletableFuture<Void> register(UserId user) {
        return loop.on(
                rosters.addWatch(membership.self(), user).thenCompose(listed -> store.add(user, membership.self())));
    }

    CompletableFuture<Void> unregister(UserId user) {
        return loop.on(store.remove(user, membership.self())
                        .thenCompose(removed -> rosters.removeWatch(membership.self(), user)))
                .thenRun(() -> membership.replay().keep(() -> watched(user).pullSoon()));
    }

    Statuses statuses() {
        return statuses;
    }

    People people() {
        return people;
    }

    Loop loop() {
        return loop;
    }

    Clock clock() {
        return membership.clock();
    }

    Telemetry telemetry() {
        return telemetry;
    }

    PresenceSettings settings() {
        return settings;
    }
}
