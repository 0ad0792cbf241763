package dev.muster.core.presence;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.Membership;
import dev.muster.core.fleet.NodeRoster;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.UserId;
import dev.muster.core.people.People;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.SlotIndex;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;

/** Every user whom some connection of this node watches. A change that another node publishes arrives here. */
@LoopConfined
final class WatchIndex {

    private final NodeRoster<UserId> roster;
    private final WatchRegistrations registrations;
    private final PresenceReader reader;
    private final People people;
    private final Membership membership;
    private final TypedBus bus;
    private final Loop loop;
    private final Telemetry telemetry;
    private final PresenceSettings settings;
    private final Map<UserId, WatchedUser> byUser = new LinkedHashMap<>();
    private final SlotIndex<WatchedUser> bySlot;
    private final Consumer<WatchedUser> onUnwatched = this::forget;

    WatchIndex(
            Presence.Ports ports,
            PresenceReader reader,
            People people,
            Membership membership,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            PresenceSettings settings) {
        this.reader = reader;
        this.people = people;
        this.membership = membership;
        this.bus = bus;
        this.loop = loop;
        this.telemetry = telemetry;
        this.settings = settings;
        bySlot = new SlotIndex<>(membership.shards());
        roster = new NodeRoster<>(ports.rosters().watches(), this::isOnRoster, membership, loop, telemetry);
        registrations = new WatchRegistrations(
                ports.watchers(),
                roster,
                people.fences(),
                membership,
                loop,
                user -> watched(user).syncSoon());
    }

    CompletableFuture<Void> start() {
        return bus.subscribe(
                PresenceChange.inbox(membership.self()),
                change -> {
                    WatchedUser watched = byUser.get(change.user());
                    if (watched != null) {
                        watched.onChange(change.status());
                    }
                },
                new SingleFlight<>(loop, () -> reread(any -> true))::request);
    }

    WatchList open(UserId viewer, Consumer<List<VisiblePresence>> push) {
        return new WatchList(viewer, push, this::watched, people.relations(), membership.scheduler(), loop, settings);
    }

    void forEach(ObjLongConsumer<UserId> watchers) {
        byUser.forEach((user, watched) -> watchers.accept(user, watched.watchers()));
    }

    /** Reads these of the watched users again. One that cannot be read goes on trying by itself. */
    CompletableFuture<Void> reread(Predicate<UserId> users) {
        return membership.scheduler().inBackground(among(users), user -> user, ifWatched(WatchedUser::refresh));
    }

    /** Registers the watches on a shard's users again, and then reads them. */
    CompletableFuture<Void> restore(Shard shard) {
        roster.restore(shard, byUser.keySet().stream().filter(this::isOnRoster));
        // Until a watch is registered nothing is pushed for it, so this does not wait for a lull.
        return membership
                .scheduler()
                .inTurns(among(membership.shards().usersOf(shard)), user -> user, ifWatched(WatchedUser::restore));
    }

    /** Takes an erased user's registration out of the store, and makes one again for an id that has come back. */
    void applyFences(int slot) {
        bySlot.in(slot).stream()
                .filter(watched -> !registrations.isAllowed(watched.user()) || !watched.isRegistered())
                .forEach(WatchedUser::syncSoon);
    }

    private boolean isOnRoster(UserId user) {
        return byUser.containsKey(user) && registrations.isAllowed(user);
    }

    private List<UserId> among(Predicate<UserId> users) {
        return byUser.keySet().stream().filter(users).toList();
    }

    private Function<UserId, CompletableFuture<Void>> ifWatched(Function<WatchedUser, CompletableFuture<Void>> step) {
        return user -> {
            WatchedUser watched = byUser.get(user);
            return watched == null
                    ? Futures.done()
                    : telemetry.failures(BackgroundWork.PRESENCE_READ).tolerate(step.apply(watched));
        };
    }

    private WatchedUser watched(UserId user) {
        return byUser.computeIfAbsent(user, id -> {
            telemetry.move(Level.WATCHED_USERS, 1);
            WatchedUser watched = new WatchedUser(
                    id,
                    registrations,
                    reader,
                    people.profiles(),
                    settings.debounce(),
                    loop,
                    membership.clock(),
                    telemetry,
                    onUnwatched);
            bySlot.add(id, watched);
            return watched;
        });
    }

    private void forget(WatchedUser watched) {
        if (byUser.remove(watched.user(), watched)) {
            bySlot.remove(watched.user(), watched);
            telemetry.move(Level.WATCHED_USERS, -1);
        }
    }
}
