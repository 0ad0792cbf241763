package dev.muster.core.store.redis;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.CircuitBreaker;
import dev.muster.core.telemetry.StoreErrors;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** Sends commands and scripts to the shard that owns their keys. */
final class ShardedRedis {
    private static final RetryPolicy WHILE_A_SLOT_MOVES =
            RetryPolicy.every(ofMillis(25)).atMost(81);
    private static final int MAX_DECLARATIONS = 5;

    /** One or more commands, all in the slot of the key that it is given. */
    interface Call<T> {
        CompletionStage<T> send(RedisClusterAsyncCommands<String, String> commands, String key);
    }

    private final Keys keys;
    private final CircuitBreaker breaker;
    private final StoreErrors errors = new StoreErrors();
    private final Topology topology;
    private final DeploymentCheck check;
    private final ScheduledExecutorService timers;

    ShardedRedis(
            Keys keys,
            Topology topology,
            CircuitBreaker breaker,
            DeploymentCheck check,
            ScheduledExecutorService timers) {
        this.keys = keys;
        this.breaker = breaker;
        this.check = check;
        this.topology = topology;
        this.timers = timers;
    }

    Keys keys() {
        return keys;
    }

    /** A time to live in whole milliseconds. Redis refuses to set one of zero. */
    static long millis(Duration time) {
        return Math.max(1, time.toMillis());
    }

    CircuitBreaker breaker() {
        return breaker;
    }

    long errors() {
        return errors.total();
    }

    /** Fails at once if the key's shard is known to be away. */
    <T> CompletableFuture<T> call(String key, Call<T> call) {
        Optional<Unavailable> away = breaker.refusal(() -> Keys.slot(key));
        return away.isPresent() ? failedFuture(away.get()) : probe(key, call);
    }

    /** Sends it even to a shard that is away, to learn whether it is back. */
    <T> CompletableFuture<T> probe(String key, Call<T> call) {
        return attempt(commands -> call.send(commands, key), 1)
                .exceptionallyCompose(failure -> failedFuture(explain(failure)));
    }

    <T> CompletableFuture<Void> run(String key, Call<T> call) {
        return call(key, call).thenRun(() -> {});
    }

    CompletableFuture<ScriptReply> script(Script script, List<String> declared, Object... arguments) {
        String[] names = declared.toArray(String[]::new);
        String[] values = new String[arguments.length];
        Arrays.setAll(values, i -> String.valueOf(arguments[i]));
        ScriptOutputType list = ScriptOutputType.MULTI;
        return call(names[0], (commands, key) -> {
                    CompletionStage<List<Object>> byDigest = script.readOnly()
                            ? commands.evalshaReadOnly(script.digest(), list, names, values)
                            : commands.evalsha(script.digest(), list, names, values);
                    return byDigest.exceptionallyCompose(failure -> {
                        if (!RedisErrors.is(failure, "NOSCRIPT")) {
                            return failedFuture(failure);
                        }
                        return script.readOnly()
                                ? commands.<List<Object>>evalReadOnly(script.text(), list, names, values)
                                : commands.<List<Object>>eval(script.text(), list, names, values);
                    });
                })
                .thenApply(ScriptReply::new);
    }

    /** Runs a script that opens with {@code user.lua}, declaring these devices and any others that it asks for. */
    CompletableFuture<ScriptReply> onUser(Script script, UserId user, Set<DeviceId> devices, Object... arguments) {
        return declare(script, user, devices.stream().map(DeviceId::value).toList(), arguments, MAX_DECLARATIONS);
    }

    private CompletableFuture<ScriptReply> declare(
            Script script, UserId user, List<String> devices, Object[] own, int tries) {
        List<Object> arguments = new ArrayList<>(List.of(user, devices.size()));
        arguments.addAll(devices);
        Collections.addAll(arguments, own);
        return script(script, keys.ofUser(user, devices), arguments.toArray()).thenCompose(reply -> {
            if (!reply.has(0) || !reply.items().get(0).equals("undeclared")) {
                return completedFuture(reply);
            } else if (tries == 0) {
                return failedFuture(new Unavailable("This user's devices are changing too fast to be read."));
            }
            List<String> all = Stream.concat(devices.stream(), reply.list(1).texts().stream())
                    .distinct()
                    .toList();
            return declare(script, user, all, own, tries - 1);
        });
    }

    private RuntimeException explain(Throwable failure) {
        if (RedisErrors.isPermanent(failure)) {
            return errors.record(RedisErrors.explain(Futures.message(failure)), Futures.cause(failure));
        }
        RuntimeException translated = topology.failed(failure);
        return Futures.cause(failure) instanceof RedisCommandExecutionException
                ? translated
                : check.standingRefusal().orElse(translated);
    }

    /** While a slot moves, Redis answers a command on several of its keys with TRYAGAIN, having run none of it. */
    private <T> CompletableFuture<T> attempt(
            Function<RedisClusterAsyncCommands<String, String>, CompletionStage<T>> command, int attempt) {
        return Futures.attempt(() -> command.apply(topology.commands()).toCompletableFuture())
                .exceptionallyCompose(failure -> {
                    if (!WHILE_A_SLOT_MOVES.allowsRetry(attempt) || !RedisErrors.is(failure, "TRYAGAIN")) {
                        return failedFuture(failure);
                    }
                    Executor later = CompletableFuture.delayedExecutor(
                            WHILE_A_SLOT_MOVES.waitAfter(attempt).toMillis(), TimeUnit.MILLISECONDS, timers);
                    return Futures.done().thenComposeAsync(waited -> attempt(command, attempt + 1), later);
                });
    }
}
