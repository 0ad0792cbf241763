package dev.muster.core.presence;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.LoopContext;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.UserId;
import dev.muster.core.people.People;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.SlotIndex;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Telemetry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;

/** Every user whom some connection of this worker watches. A change that another node publishes arrives here. */
@LoopConfined
final class WatchIndex {

    private final WatchRegistrations registrations;
    private final PresenceReader reader;
    private final People people;
    private final LoopContext context;
    private final TypedBus bus;
    private final Loop loop;
    private final Telemetry telemetry;
    private final PresenceSettings settings;
    private final Map<UserId, WatchedUser> byUser = new LinkedHashMap<>();
    private final SlotIndex<WatchedUser> bySlot;
    private final Consumer<WatchedUser> onUnwatched = this::forget;

    WatchIndex(
            Presence.Ports ports,
            SharedPresence shared,
            int worker,
            PresenceReader reader,
            People people,
            LoopContext context,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            PresenceSettings settings) {
        this.reader = reader;
        this.people = people;
        this.context = context;
        this.bus = bus;
        this.loop = loop;
        this.telemetry = telemetry;
        this.settings = settings;
        bySlot = new SlotIndex<>(context.shards());
        registrations = new WatchRegistrations(
                ports,
                shared,
                worker,
                settings.batchWindow(),
                people.fences(),
                context,
                loop,
                telemetry,
                user -> watched(user).syncSoon());
    }

    CompletableFuture<Void> start() {
        return bus.subscribeWhere(
                PresenceChange.inbox(context.self()),
                message -> message.all().anyMatch(change -> registrations.isWatchedHere(change.user())),
                message -> message.all().forEach(this::heard),
                new SingleFlight<>(loop, () -> reread(any -> true))::request);
    }

    private void heard(PresenceChange change) {
        WatchedUser watched = byUser.get(change.user());
        if (watched != null) {
            watched.onChange(change.status(), ofMillis(requireNonNullElse(change.waitedMs(), 0L)));
        }
    }

    WatchList open(UserId viewer, Consumer<List<VisiblePresence>> push) {
        return new WatchList(viewer, push, this::watched, people.relations(), context.scheduler(), loop, settings);
    }

    int forEach(ObjLongConsumer<UserId> watchers) {
        byUser.forEach((user, watched) -> watchers.accept(user, watched.watchers()));
        return byUser.size();
    }

    /** Reads these of the watched users again. One that cannot be read goes on trying by itself. */
    CompletableFuture<Void> reread(Predicate<UserId> users) {
        return context.scheduler().inBackground(among(users), user -> user, ifWatched(WatchedUser::refresh));
    }

    /** Registers the watches on a shard's users again, and then reads them. */
    CompletableFuture<Void> restore(Shard shard) {
        registrations.restoreRoster(shard);
        // Until a watch is registered nothing is pushed for it, so this does not wait for a lull.
        return context.scheduler()
                .inTurns(among(context.shards().usersOf(shard)), user -> user, ifWatched(WatchedUser::restore));
    }

    /** Takes an erased user's registration out of the store, and makes one again for an id that has come back. */
    void applyFences(int slot) {
        bySlot.in(slot).stream()
                .filter(watched -> !registrations.isAllowed(watched.user()) || !watched.isRegistered())
                .forEach(WatchedUser::syncSoon);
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
            WatchedUser watched = new WatchedUser(
                    id,
                    registrations,
                    reader,
                    people.profiles(),
                    settings.debounce(),
                    loop,
                    context.clock(),
                    telemetry,
                    onUnwatched);
            bySlot.add(id, watched);
            return watched;
        });
    }

    private void forget(WatchedUser watched) {
        if (byUser.remove(watched.user(), watched)) {
            bySlot.remove(watched.user(), watched);
        }
    }
}
