package dev.muster.core.store.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.Deployment;
import dev.muster.core.model.Futures;
import dev.muster.core.model.Json;
import dev.muster.core.store.Stamp;
import io.lettuce.core.SetArgs;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

record RedisStamp(Redis redis) implements Stamp {
    /** What brings the keys to each format from the one before. Several nodes may take a step at once, so each is safe to repeat. */
    private static final Map<Integer, Function<Redis, CompletableFuture<Void>>> MIGRATIONS = Map.of();

    @Override
    public CompletableFuture<Optional<Deployment>> read() {
        return redis.call(commands -> commands.get(Keys.DEPLOYMENT))
                .thenApply(text -> Optional.ofNullable(text).map(json -> Json.read(json, Deployment.class)));
    }

    @Override
    public CompletableFuture<Deployment> writeIfAbsent(Deployment deployment) {
        return redis.call(commands -> commands.setGet(Keys.DEPLOYMENT, Json.write(deployment), SetArgs.Builder.nx()))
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
                .thenCompose(migrated -> redis.run(commands -> commands.set(Keys.DEPLOYMENT, Json.write(to))))
                .thenApply(stamped -> to);
    }
}
