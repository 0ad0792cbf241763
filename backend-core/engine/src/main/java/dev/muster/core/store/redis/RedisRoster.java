package dev.muster.core.store.redis;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.fleet.RosterId;
import dev.muster.core.fleet.RosterStore;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Page;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * One kind of entry, in a set for each roster.
 *
 * @param name the last part of the set's key
 */
record RedisRoster<T>(ShardedRedis redis, String name, Function<T, String> write, Function<String, T> read)
        implements RosterStore.Entries<T> {
    /** A connection is written as its id, user and device with tabs between, which no id can hold. */
    static RosterStore store(ShardedRedis redis) {
        return new RosterStore(
                new RedisRoster<>(
                        redis,
                        "connections",
                        entry -> entry.connection() + "\t" + entry.user() + "\t" + entry.device(),
                        RedisRoster::connection),
                new RedisRoster<>(redis, "watches", UserId::value, UserId::new));
    }

    @Override
    public CompletableFuture<Void> add(RosterId roster, List<T> entries) {
        return redis.run(key(roster), (commands, key) -> commands.sadd(key, texts(entries)));
    }

    @Override
    public CompletableFuture<Void> remove(RosterId roster, List<T> entries) {
        return redis.run(key(roster), (commands, key) -> commands.srem(key, texts(entries)));
    }

    @Override
    public CompletableFuture<Boolean> contains(RosterId roster, T entry) {
        return redis.call(key(roster), (commands, key) -> commands.sismember(key, write.apply(entry)));
    }

    @Override
    public CompletableFuture<Page<T>> page(RosterId roster, String cursor, int size) {
        if (!cursor.matches("\\d{1,20}")) {
            return failedFuture(Refusal.badInput("This cursor did not come from an earlier page."));
        }
        return redis.call(
                        key(roster),
                        (commands, key) -> commands.sscan(key, ScanCursor.of(cursor), ScanArgs.Builder.limit(size)))
                .thenApply(page -> new Page<>(
                        page.getValues().stream().map(read).toList(), page.isFinished() ? null : page.getCursor()));
    }

    private String key(RosterId roster) {
        return redis.keys().roster(roster, name);
    }

    private String[] texts(List<T> entries) {
        return entries.stream().map(write).toArray(String[]::new);
    }

    private static RosterStore.ConnectedDevice connection(String text) {
        String[] parts = text.split("\t", 3);
        return new RosterStore.ConnectedDevice(new UserId(parts[1]), new DeviceId(parts[2]), Long.parseLong(parts[0]));
    }
}
