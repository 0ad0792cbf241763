package dev.muster.core.store.redis;

import dev.muster.core.nearby.cells.Policies;
import dev.muster.core.nearby.cells.PolicyStore;
import dev.muster.core.text.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;

record RedisPolicies(ShardedRedis redis) implements PolicyStore {
    private static final Script OFFER = Script.writing("offer-policies");

    @Override
    public CompletableFuture<Policies> read() {
        return redis.call(redis.keys().policies(), (commands, key) -> commands.hget(key, "policies"))
                .thenApply(text -> text == null ? Policies.NONE : Json.read(text, Policies.class));
    }

    @Override
    public CompletableFuture<Policies> offer(Policies policies) {
        return redis.script(OFFER, List.of(redis.keys().policies()), policies.version(), Json.write(policies))
                .thenApply(reply -> reply.has(0) ? Json.read(reply.text(0), Policies.class) : Policies.NONE);
    }
}
