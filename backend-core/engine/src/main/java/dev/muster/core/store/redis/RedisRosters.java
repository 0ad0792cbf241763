package dev.muster.core.store.redis;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.fleet.RosterStore;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Page;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A connection is written as its id, user and device with tabs between, which no id can hold. */
record RedisRosters(ShardedRedis redis) implements RosterStore {
    @Override
    public CompletableFuture<Void> add(NodeId node, ConnectedDevice entry) {
        return redis.run(commands -> commands.sadd(redis.keys().roster(node), text(entry)));
    }

    @Override
    public CompletableFuture<Void> remove(NodeId node, ConnectedDevice entry) {
        return redis.run(commands -> commands.srem(redis.keys().roster(node), text(entry)));
    }

    @Override
    public CompletableFuture<Page<ConnectedDevice>> connections(NodeId node, String cursor, int size) {
        return page(redis.keys().roster(node), cursor, size, RedisRosters::entry);
    }

    @Override
    public CompletableFuture<Void> addWatch(NodeId node, UserId watched) {
        return redis.run(commands -> commands.sadd(redis.keys().watchRoster(node), watched.value()));
    }

    @Override
    public CompletableFuture<Void> removeWatch(NodeId node, UserId watched) {
        return redis.run(commands -> commands.srem(redis.keys().watchRoster(node), watched.value()));
    }

    @Override
    public CompletableFuture<Page<UserId>> watches(NodeId node, String cursor, int size) {
        return page(redis.keys().watchRoster(node), cursor, size, UserId::new);
    }

    private <T> CompletableFuture<Page<T>> page(String key, String cursor, int size, Function<String, T> read) {
        if (!cursor.matches("\\d{1,20}")) {
            return failedFuture(Refusal.badInput("This cursor did not come from an earlier page."));
        }
        return redis.call(commands -> commands.sscan(key, ScanCursor.of(cursor), ScanArgs.Builder.limit(size)))
                .thenApply(page -> new Page<>(
                        page.getValues().stream().map(read).toList(), page.isFinished() ? null : page.getCursor()));
    }

    private static String text(ConnectedDevice entry) {
        return entry.connection() + "\t" + entry.user() + "\t" + entry.device();
    }

    private static ConnectedDevice entry(String text) {
        String[] parts = text.split("\t", 3);
        return new ConnectedDevice(new UserId(parts[1]), new DeviceId(parts[2]), Long.parseLong(parts[0]));
    }
}
