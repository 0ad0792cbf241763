package dev.muster.core.store.redis;

import static java.time.Duration.ofMillis;

import dev.muster.core.model.Cause;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.Route;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.presence.Account;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.Activity;
import dev.muster.core.presence.DeviceEvent;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.presence.OpenSession;
import dev.muster.core.presence.SettleResult;
import io.lettuce.core.GetExArgs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

record RedisLeases(ShardedRedis redis, Settling settling) implements LeaseStore {
    /** The scripts that may change an account. Each comes with and without the unsent mark, so that no events cost nothing. */
    record Settling(Script take, Script change, Script release, Script settle) {
        static Settling after(String marks) {
            Function<String, Script> script = name -> Script.writing("user", "declared", marks, "settling", name);
            return new Settling(
                    script.apply("take"), script.apply("change"), script.apply("release"), script.apply("settle"));
        }
    }

    static final Settling MARKED = Settling.after("marked");
    static final Settling UNMARKED = Settling.after("unmarked");

    private static final Script SHORTEN = Script.writing("user", "unmarked", "settling", "shorten");
    private static final Script NOTE = Script.writing("user", "unmarked", "settling", "note");
    private static final Script MARK_SENT = Script.writing("user", "mark-sent");
    private static final Script MARK_SAVED = Script.writing("user", "mark-saved");
    private static final Script PUT_ROOMS = Script.writing("user", "put-rooms");
    private static final Script READ = Script.reading("user", "declared", "read");
    private static final Script ROUTES = Script.reading("user", "declared", "routes");
    private static final Script INSPECT = Script.reading("user", "declared", "inspect");

    @Override
    public CompletableFuture<TakeResult> take(
            Claim claim, State state, Duration time, Instant heardAt, Cause cause, int maxDevices) {
        return onClaim(
                        settling.take(),
                        claim,
                        state.word(),
                        ShardedRedis.millis(time),
                        heardAt.toEpochMilli(),
                        cause.word(),
                        maxDevices,
                        claim.session() == null ? "" : claim.session().text())
                .thenApply(reply -> switch (reply.text(0)) {
                    case "outranked" -> new TakeResult.Outranked();
                    case "too-many" -> new TakeResult.TooManyDevices();
                    case "fenced" -> new TakeResult.Fenced();
                    default ->
                        new TakeResult.Held(settled(claim.user(), reply.list(1)), route(reply, 2), reply.flag(3));
                });
    }

    @Override
    public CompletableFuture<Optional<SettleResult>> change(Claim claim, State state, Duration time, Instant heardAt) {
        return onClaim(settling.change(), claim, state.word(), ShardedRedis.millis(time), heardAt.toEpochMilli())
                .thenApply(
                        reply -> reply.has(0) ? Optional.of(settled(claim.user(), reply.list(0))) : Optional.empty());
    }

    @Override
    public CompletableFuture<Boolean> renew(Claim claim, State state, Duration time) {
        GetExArgs fresh = GetExArgs.Builder.px(ShardedRedis.millis(time));
        String device = claim.device().value();
        return redis.call(
                redis.keys().lease(claim.user(), device),
                (commands, key) -> commands.getex(key, fresh)
                        .thenCombine(
                                commands.getex(redis.keys().route(claim.user(), device), fresh),
                                (lease, route) -> state.word().equals(lease)
                                        && claim.route().toString().equals(route)));
    }

    @Override
    public CompletableFuture<Boolean> shorten(Claim claim, Duration time, Instant heardAt) {
        return onClaim(SHORTEN, claim, ShardedRedis.millis(time), heardAt.toEpochMilli())
                .thenApply(reply -> reply.flag(0));
    }

    @Override
    public CompletableFuture<SettleResult> release(Claim claim, Instant heardAt, Cause cause, boolean assumeOnline) {
        return onClaim(settling.release(), claim, heardAt.toEpochMilli(), cause.word(), assumeOnline)
                .thenApply(reply -> settled(claim.user(), reply));
    }

    @Override
    public CompletableFuture<Void> noteActivity(Claim claim, Instant heardAt) {
        return redis.onUser(
                        NOTE,
                        claim.user(),
                        Set.of(claim.device()),
                        claim.device(),
                        claim.route().connection(),
                        heardAt.toEpochMilli())
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<SettleResult> settle(
            UserId user, Set<DeviceId> strays, @Nullable Activity activity, Cause cause) {
        Object[] arguments = activity == null
                ? new Object[] {cause.word()}
                : new Object[] {cause.word(), activity.at().toEpochMilli(), activity.device()};
        return redis.onUserAndStrays(settling.settle(), user, strays, arguments)
                .thenApply(reply -> settled(user, reply));
    }

    @Override
    public CompletableFuture<SaveResult> markSaved(UserId user, long revision) {
        return redis.onUser(MARK_SAVED, user, Set.of(), revision).thenApply(reply -> SaveResult.valueOf(reply.text(0)));
    }

    @Override
    public CompletableFuture<Void> markSent(UserId user, State state, long revision) {
        return state == State.OFFLINE
                ? redis.onUser(MARK_SENT, user, Set.of(), revision).thenRun(() -> {})
                : redis.run(
                        redis.keys().account(user), (commands, key) -> commands.hdel(key, QuickRead.UNSENT + revision));
    }

    @Override
    public CompletableFuture<Void> putRooms(Claim claim, List<RoomName> rooms) {
        return onClaim(PUT_ROOMS, claim, rooms.stream().map(RoomName::value).collect(Collectors.joining("\n")))
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<AccountRead> read(UserId user) {
        return new QuickRead(redis, user)
                .attempt()
                .thenCompose(
                        quick -> quick.map(CompletableFuture::completedFuture).orElseGet(() -> readAtomically(user)));
    }

    private CompletableFuture<AccountRead> readAtomically(UserId user) {
        return redis.onUser(READ, user, Set.of())
                .thenApply(reply -> new AccountRead(account(reply.list(0), reply.flag(2)), state(reply.text(1))));
    }

    @Override
    public CompletableFuture<Set<NodeId>> routes(UserId user) {
        return redis.onUser(ROUTES, user, Set.of())
                .thenApply(reply -> reply.list(0).texts().stream()
                        .flatMap(text -> Route.parse(text).stream())
                        .map(Route::node)
                        .collect(Collectors.toSet()));
    }

    @Override
    public CompletableFuture<AccountSnapshot> inspect(UserId user, Set<DeviceId> strays) {
        return redis.onUserAndStrays(INSPECT, user, strays)
                .thenApply(reply -> new AccountSnapshot(
                        user,
                        reply.time(0),
                        account(reply.list(1), reply.flag(6)),
                        activity(reply.list(2), 0),
                        reply.list(3).lists().stream()
                                .map(RedisLeases::device)
                                .sorted(Comparator.comparing(AccountSnapshot.Device::id))
                                .toList(),
                        reply.list(4).nodes(),
                        reply.list(5).texts().stream()
                                .flatMap(line -> event(line).stream())
                                .toList()));
    }

    @Override
    public CompletableFuture<AccountSnapshot> glance(UserId user, Set<DeviceId> strays) {
        return new Glance(redis, user).with(strays);
    }

    private CompletableFuture<ScriptReply> onClaim(Script script, Claim claim, Object... rest) {
        List<Object> arguments = new ArrayList<>(List.of(claim.device(), claim.route()));
        Collections.addAll(arguments, rest);
        return redis.onUser(script, claim.user(), Set.of(claim.device()), arguments.toArray());
    }

    private static SettleResult settled(UserId user, ScriptReply reply) {
        return new SettleResult(
                user,
                account(reply.list(0), reply.flag(3)),
                reply.flag(1),
                reply.list(2).nodes());
    }

    static @Nullable Account account(ScriptReply fields, boolean unsent) {
        return fields.has(0)
                ? new Account(
                        state(fields.text(0)),
                        fields.has(1) ? fields.number(1) : 0,
                        activity(fields, 2),
                        fields.flag(4),
                        unsent)
                : null;
    }

    private static @Nullable Activity activity(ScriptReply fields, int first) {
        return fields.has(first) && fields.has(first + 1)
                ? new Activity(fields.time(first), new DeviceId(fields.text(first + 1)))
                : null;
    }

    private static AccountSnapshot.Device device(ScriptReply fields) {
        return new AccountSnapshot.Device(
                new DeviceId(fields.text(0)),
                fields.flag(1),
                state(fields.text(2)),
                fields.number(3) < 0 ? null : ofMillis(fields.number(3)),
                route(fields, 4),
                fields.has(5) ? NodeId.parse(fields.text(5)).orElse(null) : null,
                fields.has(6) ? OpenSession.parseAll(fields.text(6)) : List.of(),
                fields.has(4) && fields.has(7) ? rooms(fields.text(7), fields.text(4)) : List.of());
    }

    /** The first line is the route of the connection that was in them. */
    private static List<RoomName> rooms(String lines, String route) {
        return lines.startsWith(route + "\n")
                ? lines.lines().skip(1).map(RoomName::new).toList()
                : List.of();
    }

    private static @Nullable Route route(ScriptReply reply, int index) {
        return reply.has(index) ? Route.parse(reply.text(index)).orElse(Route.UNREADABLE) : null;
    }

    /** Empty for a cause that only a later version knows. */
    private static Optional<DeviceEvent> event(String line) {
        ScriptReply words = new ScriptReply(List.of(line.split(" ", 4)));
        return WireEnum.parse(Cause.class, words.text(1))
                .map(cause -> new DeviceEvent(words.time(0), new DeviceId(words.text(3)), cause, state(words.text(2))));
    }

    private static State state(String word) {
        return WireEnum.parse(State.class, word).orElse(State.ONLINE);
    }
}
