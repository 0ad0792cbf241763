package dev.muster.core.store.differential;

import static dev.muster.core.store.differential.Operation.arguments;

import dev.muster.core.erasure.Fence;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Position;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.Precision;
import dev.muster.core.nearby.Sharing;
import dev.muster.core.nearby.VersionedRules;
import dev.muster.core.presence.Activity;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.LeaseStore.Claim;
import dev.muster.core.presence.OpenSession;
import dev.muster.core.store.LiveStore;
import dev.muster.core.text.Digests;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Random operations on users: their leases, watchers, positions and fences, and the repairs of their keys. */
final class UserOperations {
    private static final List<UserId> USERS = List.of(new UserId("ada"), new UserId("a{b}:c%7B é"));
    private static final List<DeviceId> DEVICES =
            List.of(new DeviceId("phone"), new DeviceId("laptop"), new DeviceId("tv: {1}"));
    private static final String SALT = "salt";

    private final Choices choose;
    private final boolean marks;
    private final List<Claim> taken = new ArrayList<>();

    UserOperations(Choices choose) {
        this.choose = choose;
        marks = choose.oneIn(2);
    }

    /** Reads all that the store holds of every user. */
    static CompletableFuture<?> readAll(ComparedStore on) {
        return Futures.each(USERS, user -> read(on.store(), user));
    }

    Operation next() {
        int kind = choose.below(20);
        if (kind < 4) {
            return take();
        } else if (kind < 10) {
            return onClaim(claim());
        }
        UserId user = choose.among(USERS);
        return kind < 13 ? onAccount(user) : kind < 19 ? onPosition(user) : erasure(user);
    }

    private Operation take() {
        Claim claim = choose.oneIn(4) ? claim() : newClaim();
        taken.add(claim);
        State state = state();
        Duration time = choose.hours();
        Instant heard = choose.time();
        Cause cause = choose.among(List.of(Cause.CONNECTED, Cause.RESTORED, Cause.DRAINED));
        int maxDevices = 1 + choose.below(3);
        return leases(
                "take",
                claim.user(),
                arguments(claim.device(), claim.route(), state, time, heard, cause, maxDevices),
                leases -> leases.take(claim, state, time, heard, cause, maxDevices));
    }

    private Operation onClaim(Claim claim) {
        UserId user = claim.user();
        String of = arguments(claim.device(), claim.route());
        State state = state();
        Duration time = choose.hours();
        Instant heard = choose.time();
        Cause cause = choose.among(List.of(Cause.CLOSED, Cause.GRACE_ENDED, Cause.REMOVED));
        boolean assumeOnline = choose.oneIn(2);
        Duration mortal = choose.oneIn(2) ? Duration.ZERO : time;
        List<RoomName> rooms = choose.oneIn(3)
                ? List.of()
                : List.of(new RoomName("lobby"), new RoomName("doc: {é} " + choose.below(2)));
        return switch (choose.below(14)) {
            case 12, 13 -> leases("putRooms", user, arguments(of, rooms), leases -> leases.putRooms(claim, rooms));
            case 0, 1 ->
                leases(
                        "change",
                        user,
                        arguments(of, state, time, heard),
                        leases -> leases.change(claim, state, time, heard));
            case 2, 3 -> leases("renew", user, arguments(of, state, time), leases -> leases.renew(claim, state, time));
            case 4 -> leases("shorten", user, arguments(of, time, heard), leases -> leases.shorten(claim, time, heard));
            case 5, 6 ->
                leases("noteActivity", user, arguments(of, heard), leases -> leases.noteActivity(claim, heard));
            case 7 ->
                step("dropRoute", user, of, on -> on.store().keyspace().dropRoute(user, claim.device(), claim.route()));
            case 8 ->
                step(
                        "makeMortal",
                        user,
                        arguments(claim.device(), mortal),
                        on -> on.store().keyspace().makeMortal(user, claim.device(), mortal));
            default ->
                leases(
                        "release",
                        user,
                        arguments(of, heard, cause, assumeOnline),
                        leases -> leases.release(claim, heard, cause, assumeOnline));
        };
    }

    private Operation onAccount(UserId user) {
        NodeId node = choose.node();
        Set<DeviceId> strays = choose.oneIn(2) ? Set.of() : Set.of(choose.among(DEVICES));
        Activity activity = choose.oneIn(2) ? null : new Activity(choose.time(), choose.among(DEVICES));
        Cause cause = choose.among(List.of(Cause.EXPIRED, Cause.REAPED, Cause.REPAIRED));
        int back = choose.below(2);
        return switch (choose.below(12)) {
            case 9, 10, 11 ->
                step(
                        "markSent",
                        user,
                        back + " revisions ago",
                        on -> on.store()
                                .leases()
                                .read(user)
                                .thenCompose(found -> on.store()
                                        .leases()
                                        .markSent(
                                                user,
                                                found.account() == null
                                                        ? State.OFFLINE
                                                        : found.account().state(),
                                                on.revisions.recent(back) - on.clockLagMicros())));
            case 0 ->
                step(
                        "addWatcher",
                        user,
                        arguments(node),
                        on -> on.store().watchers().add(user, node));
            case 1 ->
                step(
                        "removeWatcher",
                        user,
                        arguments(node),
                        on -> on.store().watchers().remove(user, node));
            case 2, 3 ->
                step(
                        "markSaved",
                        user,
                        back + " revisions ago",
                        on -> on.store().leases().markSaved(user, on.revisions.recent(back) - on.clockLagMicros()));
            case 4 -> leases("read", user, "", leases -> leases.read(user));
            case 5 -> leases("routes", user, "", leases -> leases.routes(user));
            default ->
                leases(
                        "settle",
                        user,
                        arguments(strays, "" + activity, cause),
                        leases -> leases.settle(user, strays, activity, cause));
        };
    }

    private Operation onPosition(UserId user) {
        boolean enabled = !choose.oneIn(5);
        boolean history = choose.oneIn(2);
        Duration lasts = choose.oneIn(6) ? choose.hours().negated() : choose.hours();
        Precision precision = choose.among(List.of(Precision.values()));
        Function<ComparedStore, Sharing> sharing =
                on -> new Sharing(enabled, precision, Map.of(), on.in(lasts), history);
        String rules = arguments(enabled, precision, lasts, history);
        Position position = choose.position();
        Instant at = choose.time();
        Duration time = choose.hours();
        return switch (choose.below(9)) {
            case 0, 1 -> step("share", user, rules, on -> on.store().positions().share(user, sharing.apply(on)));
            case 2 -> restore(user, rules, sharing);
            // By chance alone, a user seldom has a position and no lease.
            case 4 ->
                step(
                        "removeIfOffline",
                        user,
                        "after every release",
                        on -> releaseAll(on.store(), user, at)
                                .thenCompose(released -> on.store().positions().removeIfOffline(user)));
            case 3 ->
                step("removeIfOffline", user, "", on -> on.store().positions().removeIfOffline(user));
            default ->
                step(
                        "putFix",
                        user,
                        arguments(position.latitude(), position.longitude(), at, time),
                        on -> on.store().positions().put(user, position, at, time));
        };
    }

    private CompletableFuture<Void> releaseAll(LiveStore store, UserId user, Instant heard) {
        LeaseStore leases = marks ? store.markingLeases() : store.leases();
        return leases.inspect(user, Set.of())
                .thenCompose(account -> Futures.inBatches(
                        account.devices().stream()
                                .filter(device -> device.route() != null)
                                .toList(),
                        1,
                        device -> leases.release(
                                        new Claim(user, device.id(), device.route()), heard, Cause.CLOSED, false)
                                .thenRun(() -> {})));
    }

    /** A version ahead of the clock makes the next ones count up from it. */
    private Operation restore(UserId user, String rules, Function<ComparedStore, Sharing> sharing) {
        boolean ahead = choose.oneIn(4);
        int number = choose.below(4);
        ToLongFunction<ComparedStore> version =
                on -> ahead ? Clock.micros(Choices.FUTURE) + number : on.versions.recent(number);
        return step(
                "restoreRules",
                user,
                arguments(rules, ahead ? "future version " + number : number + " versions ago"),
                on -> on.store()
                        .positions()
                        .restore(user, new VersionedRules(sharing.apply(on), version.applyAsLong(on))));
    }

    private Operation erasure(UserId user) {
        Fence.Stage stage = choose.oneIn(4) ? Fence.Stage.ERASING : Fence.Stage.REOPENED;
        return switch (choose.below(8)) {
            case 0 -> step("erase", user, "", on -> on.store().keyspace().erase(user));
            case 1 -> step("isFenced", user, "", on -> on.store().fences().isFenced(user));
            case 2 -> step("foreignKeys", user, "", on -> on.store().keyspace().foreignKeys(user, Set.copyOf(DEVICES)));
            default ->
                step("setFence", user, arguments(stage), on -> {
                    int slot = on.store().fences().slotOf(user);
                    return on.store()
                            .fences()
                            .set(SALT, new Fence(Digests.of(SALT, user), slot, Choices.PAST, stage, Choices.PAST));
                });
        };
    }

    /** Mostly one that has lately been taken, which may still hold its lease. */
    private Claim claim() {
        return taken.isEmpty() || choose.oneIn(8)
                ? newClaim()
                : choose.among(taken.subList(Math.max(0, taken.size() - 4), taken.size()));
    }

    private Claim newClaim() {
        long connection = Clock.micros(choose.oneIn(2) ? Choices.PAST : Choices.FUTURE) + choose.below(2);
        Route route = new Route(choose.node(), connection);
        OpenSession session =
                choose.oneIn(3) ? null : new OpenSession(route, choose.hours(), choose.oneIn(2) ? null : "ios/4 \"é\"");
        return new Claim(choose.among(USERS), choose.among(DEVICES), route, session);
    }

    private State state() {
        return choose.oneIn(2) ? State.ONLINE : State.AWAY;
    }

    /** Only a settle is sure to report the mark of another process, so no other step mixes the two kinds of store. */
    private Operation leases(
            String name, UserId user, String arguments, Function<LeaseStore, CompletableFuture<?>> call) {
        boolean marking = marks && !(name.equals("settle") && choose.oneIn(2));
        return step(
                name,
                user,
                arguments,
                on -> call.apply(
                        marking ? on.store().markingLeases() : on.store().leases()));
    }

    private static Operation step(
            String name, UserId user, String arguments, Function<ComparedStore, CompletableFuture<?>> call) {
        return new Operation(
                name,
                arguments.isEmpty() ? user.value() : arguments(user, arguments),
                call,
                on -> read(on.store(), user));
    }

    private static CompletableFuture<List<Object>> read(LiveStore store, UserId user) {
        return Futures.all(Stream.of(
                        store.leases().inspect(user, Set.copyOf(DEVICES)),
                        store.positions().read(user),
                        store.keyspace().keysOf(user))
                .map(read -> read.<Object>thenApply(answer -> answer))
                .toList());
    }
}
