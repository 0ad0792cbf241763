package dev.muster.core.store.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Deployment;
import dev.muster.core.store.Stamp;
import dev.muster.core.text.Json;
import io.lettuce.core.SetArgs;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The deployment's stamp in Redis. Every later connection must show the first stamp that was read or written here. */
record RedisStamp(ShardedRedis redis, DeploymentCheck check) implements Stamp {
    /**
     * What brings the keys to each format from the one before. Several nodes may take a step at once, so each is safe
     * to repeat.
     */
    private static final Map<Integer, Function<ShardedRedis, CompletableFuture<Void>>> MIGRATIONS = Map.of();

    @Override
    public CompletableFuture<Optional<Deployment>> read() {
        return redis.call(redis.keys().deployment(), (commands, key) -> commands.get(key))
                .thenApply(text -> {
                    Optional<Deployment> found =
                            Optional.ofNullable(text).map(json -> Json.read(json, Deployment.class));
                    found.ifPresent(stamp -> check.expect(stamp, DeploymentCheck.Source.FOUND));
                    return found;
                });
    }

    @Override
    public CompletableFuture<Deployment> writeIfAbsent(Deployment deployment) {
        check.expect(deployment, DeploymentCheck.Source.MEMBER);
        return redis.call(
                        redis.keys().deployment(),
                        (commands, key) -> commands.setGet(key, Json.write(deployment), SetArgs.Builder.nx()))
                .thenApply(before -> before == null ? deployment : Json.read(before, Deployment.class))
                .thenCompose(found -> found.id().equals(deployment.id()) && found.format() < deployment.format()
                        ? migrate(found.format(), deployment)
                        : completedFuture(found));
    }

    private CompletableFuture<Deployment> migrate(int from, Deployment to) {
        return Futures.inBatches(
                        Deployment.formatsAfter(from),
                        1,
                        format -> MIGRATIONS
                                .getOrDefault(format, unchanged -> Futures.done())
                                .apply(redis))
                .thenCompose(migrated ->
                        redis.run(redis.keys().deployment(), (commands, key) -> commands.set(key, Json.write(to))))
                .thenApply(stamped -> to);
    }
}
