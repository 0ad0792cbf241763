package dev.muster.core.store.redis;

import dev.muster.core.events.Debt;
import dev.muster.core.events.DebtStore;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

record RedisDebts(ShardedRedis redis) implements DebtStore {
    @Override
    public CompletableFuture<Void> add(Debt debt) {
        return redis.run(redis.keys().debts(), (commands, key) -> commands.sadd(key, debt.line()));
    }

    @Override
    public CompletableFuture<Void> remove(Debt debt) {
        return redis.run(redis.keys().debts(), (commands, key) -> commands.srem(key, debt.line()));
    }

    @Override
    public CompletableFuture<Set<Debt>> all() {
        return redis.call(redis.keys().debts(), (commands, key) -> commands.smembers(key))
                .thenApply(lines -> lines.stream()
                        .flatMap(line -> Debt.parse(line).stream())
                        .collect(Collectors.toSet()));
    }
}
