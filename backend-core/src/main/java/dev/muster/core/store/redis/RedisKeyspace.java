package dev.muster.core.store.redis;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Futures;
import dev.muster.core.model.Page;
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
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

record RedisKeyspace(Redis redis, Topology topology, Links<StatefulRedisConnection<String, String>> links)
        implements Keyspace {
    private static final Script DROP_ROUTE = Script.writing("drop-route");
    private static final Script MAKE_MORTAL = Script.writing("make-mortal");
    private static final Script COUNT_KEYS = Script.reading("user", "count-keys");
    private static final Script ERASE = Script.writing("user", "erase");

    @Override
    public Map<String, List<SlotRange>> layout() {
        return topology.primaries().stream()
                .collect(Collectors.toMap(Topology.Server::address, server -> SlotRange.of(server.slots())));
    }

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
    public CompletableFuture<Stretch> walk(String segment, String cursor, int keys) {
        Optional<Topology.Server> server = topology.primaries().stream()
                .filter(primary -> primary.address().equals(segment))
                .findFirst();
        if (server.isEmpty()) {
            return failedFuture(new Unavailable(segment + " is no longer a primary."));
        }
        return links.send(server.get(), link -> link.async().scan(ScanCursor.of(cursor), ScanArgs.Builder.limit(keys)))
                .thenApply(page -> {
                    List<Trace> traces = page.getKeys().stream()
                            .flatMap(key -> Keys.trace(key).stream())
                            .toList();
                    return new Stretch(
                            new Page<>(traces, page.isFinished() ? null : page.getCursor()),
                            page.getKeys().size());
                });
    }

    @Override
    public CompletableFuture<Void> dropRoute(UserId user, DeviceId device, Route route) {
        String key = Keys.route(user, device.value());
        return redis.call(commands -> commands.get(key))
                .thenCompose(text -> text != null
                                && Route.parse(text).orElse(Route.UNREADABLE).equals(route)
                        ? redis.script(DROP_ROUTE, List.of(key), text).thenRun(() -> {})
                        : Futures.done());
    }

    @Override
    public CompletableFuture<Void> makeMortal(UserId user, DeviceId device, Duration time) {
        return redis.script(
                        MAKE_MORTAL,
                        List.of(Keys.lease(user, device.value()), Keys.route(user, device.value())),
                        time.toMillis())
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Long> keysOf(UserId user) {
        return redis.onUser(COUNT_KEYS, user, Set.of()).thenApply(reply -> reply.number(0));
    }

    @Override
    public CompletableFuture<Void> erase(UserId user) {
        return redis.onUser(ERASE, user, Set.of()).thenRun(() -> {});
    }
}
