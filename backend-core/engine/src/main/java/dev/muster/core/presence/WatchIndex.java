package dev.muster.core.presence;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.UserId;
import dev.muster.core.people.People;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** Every user whom some connection of this node watches. A change that another node publishes arrives here. */
@LoopConfined
final class WatchIndex {
    private static final int READ_AT_ONCE = 256;

    private final WatchRegistrations registrations;
    private final PresenceReader reader;
    private final People people;
    private final Membership membership;
    private final TypedBus bus;
    private final Loop loop;
    private final Telemetry telemetry;
    private final PresenceSettings settings;
    private final Map<UserId, WatchedUser> byUser = new LinkedHashMap<>();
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
        registrations = new WatchRegistrations(
                ports.watchers(),
                ports.rosters(),
                people.fences(),
                membership,
                loop,
                user -> watched(user).syncSoon());
    }

    CompletableFuture<Void> start() {
        return bus.subscribe(PresenceChange.inbox(membership.self()), change -> {
            WatchedUser watched = byUser.get(change.user());
            if (watched != null) {
                watched.onChange(change.status());
            }
        });
    }

    WatchList open(UserId viewer, Consumer<List<VisiblePresence>> push) {
        return new WatchList(viewer, push, this::watched, people.relations(), loop, settings);
    }

    /** Reads every watched user again. One that cannot be read goes on trying by itself. */
    CompletableFuture<Void> reread() {
        return each(WatchedUser::refresh);
    }

    /** Registers every watch again, and then reads it. */
    CompletableFuture<Void> restore() {
        return each(WatchedUser::restore);
    }

    /** Takes an erased user's registration out of the store, and makes one again for an id that has come back. */
    void applyFences() {
        List.copyOf(byUser.values()).stream()
                .filter(watched -> !registrations.isAllowed(watched.user()) || !watched.isRegistered())
                .forEach(WatchedUser::syncSoon);
    }

    private CompletableFuture<Void> each(Function<WatchedUser, CompletableFuture<Void>> step) {
        return Futures.inBatches(List.copyOf(byUser.keySet()), READ_AT_ONCE, user -> {
            WatchedUser watched = byUser.get(user);
            return watched == null
                    ? Futures.done()
                    : telemetry.failures(BackgroundWork.PRESENCE_READ).tolerate(step.apply(watched));
        });
    }

    private WatchedUser watched(UserId user) {
        return byUser.computeIfAbsent(user, id -> {
            telemetry.move(Level.WATCHED_USERS, 1);
            return new WatchedUser(
                    id,
                    registrations,
                    reader,
                    people.profiles(),
                    settings.debounce(),
                    loop,
                    membership.clock(),
                    telemetry,
                    onUnwatched);
        });
    }

    private void forget(WatchedUser watched) {
        if (byUser.remove(watched.user(), watched)) {
            telemetry.move(Level.WATCHED_USERS, -1);
        }
    }
}
