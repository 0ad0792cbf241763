package dev.muster.core.presence;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.RosterStore;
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
public final class WatchIndex {
    private static final int READ_AT_ONCE = 256;

    private final WatcherStore store;
    private final RosterStore rosters;
    private final PresenceReader reader;
    private final People people;
    private final Membership membership;
    private final TypedBus bus;
    private final Loop loop;
    private final Telemetry telemetry;
    private final PresenceSettings settings;
    private final Map<UserId, WatchedUser> byUser = new LinkedHashMap<>();

    public WatchIndex(
            WatcherStore store,
            RosterStore rosters,
            PresenceReader reader,
            People people,
            Membership membership,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            PresenceSettings settings) {
        this.store = store;
        this.rosters = rosters;
        this.reader = reader;
        this.people = people;
        this.membership = membership;
        this.bus = bus;
        this.loop = loop;
        this.telemetry = telemetry;
        this.settings = settings;
    }

    public CompletableFuture<Void> start() {
        return bus.subscribe(PresenceChange.inbox(membership.self()), change -> {
            WatchedUser watched = byUser.get(change.user());
            if (watched != null) {
                watched.onChange(change.status());
            }
        });
    }

    /** An empty watch list for a connection of this viewer. */
    public WatchList open(UserId viewer, Consumer<List<VisiblePresence>> push) {
        return new WatchList(this, viewer, push);
    }

    /** Reads every watched user again. One that cannot be read goes on trying by itself. */
    public CompletableFuture<Void> reread() {
        return each(WatchedUser::refresh);
    }

    /** Registers every watch again, and then reads it. */
    public CompletableFuture<Void> restore() {
        return each(WatchedUser::restore);
    }

    /** Takes an erased user's registration out of the store, and makes one again for an id that has come back. */
    public void followFences() {
        List.copyOf(byUser.values()).stream()
                .filter(watched -> isErased(watched.user()) || !watched.isRegistered())
                .forEach(WatchedUser::syncSoon);
    }

    boolean isErased(UserId user) {
        return people.fences().isClosed(user);
    }

    private CompletableFuture<Void> each(Function<WatchedUser, CompletableFuture<Void>> step) {
        return Futures.inBatches(List.copyOf(byUser.keySet()), READ_AT_ONCE, user -> {
            WatchedUser watched = byUser.get(user);
            return watched == null ? Futures.done() : step.apply(watched).exceptionally(triesAgainByItself -> null);
        });
    }

    WatchedUser watched(UserId user) {
        return byUser.computeIfAbsent(user, id -> {
            telemetry.move(Level.WATCHED_USERS, 1);
            return new WatchedUser(this, id);
        });
    }

    void forget(WatchedUser watched) {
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
                .thenRun(
                        () -> membership.removals().remember(() -> watched(user).syncSoon()));
    }

    PresenceReader reader() {
        return reader;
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
