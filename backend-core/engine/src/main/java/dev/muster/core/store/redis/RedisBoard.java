package dev.muster.core.store.redis;

import dev.muster.core.fleet.Board;
import io.lettuce.core.SetArgs;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

record RedisBoard(ShardedRedis redis) implements Board {
    @Override
    public CompletableFuture<Void> put(int slot, String name, String text, Duration time) {
        return redis.run(
                redis.keys().inSlot(slot, name),
                (commands, key) -> commands.set(key, text, SetArgs.Builder.px(ShardedRedis.millis(time))));
    }

    @Override
    public CompletableFuture<Optional<String>> get(int slot, String name) {
        return redis.call(redis.keys().inSlot(slot, name), (commands, key) -> commands.get(key))
                .thenApply(Optional::ofNullable);
    }

    @Override
    public CompletableFuture<Void> remove(int slot, String name) {
        return redis.run(redis.keys().inSlot(slot, name), (commands, key) -> commands.del(key));
    }
}
