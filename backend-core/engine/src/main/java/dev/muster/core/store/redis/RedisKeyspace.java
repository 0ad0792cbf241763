package dev.muster.core.store.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Page;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Route;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.Keyspace;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.api.StatefulRedisConnection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

record RedisKeyspace(ShardedRedis redis, Topology topology, ServerLinks<StatefulRedisConnection<String, String>> links)
        implements Keyspace {
    private static final Script DROP_ROUTE = Script.writing("drop-route");
    private static final Script MAKE_MORTAL = Script.writing("make-mortal");
    private static final Script COUNT_KEYS = Script.reading("user", "declared", "shapes", "count-keys");
    private static final Script ERASE = Script.writing("user", "declared", "shapes", "erase");
    private static final Script FOREIGN_KEYS = Script.reading("shapes", "foreign-keys");
    private static final int KEYS_BEFORE_DEVICES = 7;
    private static final int MAX_DEVICES = 1_000;
    private static final int SEARCHED_AT_ONCE = 10_000;

    @Override
    public int slotOf(UserId user) {
        return Keys.slot(user);
    }

    @Override
    public CompletableFuture<List<Segment>> segments() {
        return Futures.each(
                topology.primaries(),
                server -> links.send(server, link -> link.async().dbsize())
                        .exceptionally(unreachable -> 0L)
                        .thenApply(keys -> new Segment(server.address(), keys, SlotRange.of(server.slots()))));
    }

    @Override
    public CompletableFuture<List<Segment>> layout() {
        return completedFuture(topology.primaries().stream()
                .map(server -> new Segment(server.address(), 0, SlotRange.of(server.slots())))
                .toList());
    }

    @Override
    public CompletableFuture<WalkPage> walk(String segment, String cursor, int keys) {
        return scan(segment, cursor, ScanArgs.Builder.limit(keys))
                .thenApply(page -> new WalkPage(
                        new Page<>(
                                page.items().stream()
                                        .flatMap(key -> redis.keys().userKey(key).stream())
                                        .toList(),
                                page.next()),
                        page.items().size()));
    }

    /** The server picks out the device lists, so an offline account costs no read. */
    @Override
    public CompletableFuture<Page<UserId>> walkConnected(String segment, String cursor, int keys) {
        if (!cursor.matches("\\d{1,19}")) {
            return failedFuture(Refusal.badInput("cursor must be the next of the page before."));
        }
        return scan(segment, cursor, ScanArgs.Builder.limit(keys).match("*user_devices:{*"))
                .thenApply(page -> new Page<>(
                        page.items().stream()
                                .filter(redis.keys()::isDeviceList)
                                .flatMap(key -> redis.keys().userKey(key).stream())
                                .map(UserKey::user)
                                .distinct()
                                .toList(),
                        page.next()));
    }

    private CompletableFuture<Page<String>> scan(String segment, String cursor, ScanArgs what) {
        return topology.primaries().stream()
                .filter(primary -> primary.address().equals(segment))
                .findFirst()
                .map(server -> links.send(server, link -> link.async().scan(ScanCursor.of(cursor), what))
                        .thenApply(page -> new Page<>(page.getKeys(), page.isFinished() ? null : page.getCursor())))
                .orElseGet(() -> failedFuture(new Unavailable(segment + " is no longer a primary.")));
    }

    @Override
    public CompletableFuture<List<ForeignKey>> foreignKeys(UserId user, Set<DeviceId> strays) {
        return redis.call(
                        redis.keys().devices(user),
                        (commands, key) -> commands.smembers(key)
                                .exceptionallyCompose(failure -> RedisErrors.is(failure, "WRONGTYPE")
                                        ? completedFuture(Set.of())
                                        : failedFuture(failure)))
                .thenCompose(listed -> {
                    List<String> devices = Stream.concat(
                                    strays.stream().map(DeviceId::value),
                                    listed.stream().limit(MAX_DEVICES))
                            .distinct()
                            .toList();
                    List<String> keys = redis.keys().ofUser(user, devices);
                    return redis.script(FOREIGN_KEYS, keys)
                            .thenApply(places -> places.texts().stream()
                                    .map(place -> Integer.parseInt(place) - 1)
                                    .map(index -> {
                                        String device = index < KEYS_BEFORE_DEVICES
                                                ? null
                                                : devices.get((index - KEYS_BEFORE_DEVICES) / 2);
                                        return new ForeignKey(
                                                keys.get(index),
                                                device == null || listed.contains(device)
                                                        ? null
                                                        : new DeviceId(device));
                                    })
                                    .toList());
                });
    }

    /** Walks every primary until it finds one. */
    CompletableFuture<Optional<String>> anyUserKey() {
        return Futures.each(topology.primaries(), server -> {
                    CompletableFuture<Optional<String>> found = new CompletableFuture<>();
                    search(server, ScanCursor.INITIAL, found);
                    return found;
                })
                .thenApply(each -> each.stream().flatMap(Optional::stream).findFirst());
    }

    private void search(Topology.Server server, ScanCursor from, CompletableFuture<Optional<String>> found) {
        Futures.when(
                links.send(
                        server,
                        link -> link.async()
                                .scan(
                                        from,
                                        ScanArgs.Builder.limit(SEARCHED_AT_ONCE).match("*:{*}*"))),
                page -> {
                    Optional<String> key = page.getKeys().stream()
                            .filter(redis.keys()::isNamedForAUser)
                            .findFirst();
                    if (key.isPresent() || page.isFinished()) {
                        found.complete(key);
                    } else {
                        search(server, page, found);
                    }
                },
                found::completeExceptionally);
    }

    @Override
    public CompletableFuture<Void> dropRoute(UserId user, DeviceId device, Route route) {
        String key = redis.keys().route(user, device.value());
        return redis.call(key, (commands, name) -> commands.get(name))
                .thenCompose(text -> text != null
                                && Route.parse(text).orElse(Route.UNREADABLE).equals(route)
                        ? redis.script(DROP_ROUTE, List.of(key), text).thenRun(() -> {})
                        : Futures.done());
    }

    @Override
    public CompletableFuture<Void> makeMortal(UserId user, DeviceId device, Duration time) {
        return redis.script(
                        MAKE_MORTAL,
                        List.of(
                                redis.keys().lease(user, device.value()),
                                redis.keys().route(user, device.value())),
                        time.toMillis())
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Long> keysOf(UserId user) {
        return redis.onUserAndStrays(COUNT_KEYS, user, Set.of()).thenApply(reply -> reply.number(0));
    }

    @Override
    public CompletableFuture<Void> erase(UserId user) {
        redis.knownDevices().put(user, List.of());
        return redis.onUserAndStrays(ERASE, user, Set.of()).thenRun(() -> {});
    }
}
