package dev.muster.core.store.redis;

import dev.muster.core.erasure.Fence;
import dev.muster.core.erasure.LiveFenceStore;
import dev.muster.core.model.UserId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

record RedisFences(ShardedRedis redis) implements LiveFenceStore {
    private static final Script SET = Script.writing("set-fence");
    private static final Script READ = Script.reading("user", "is-fenced");

    @Override
    public int slotOf(UserId user) {
        return Keys.slot(user);
    }

    @Override
    public CompletableFuture<Void> set(String salt, Fence fence) {
        return redis.script(SET, List.of(redis.keys().fences(fence.slot())), salt, fence.digest(), fence.isClosed())
                .thenRun(() -> {});
    }

    @Override
    public CompletableFuture<Boolean> isFenced(UserId user) {
        return redis.onUser(READ, user, Set.of()).thenApply(reply -> reply.flag(0));
    }
}
