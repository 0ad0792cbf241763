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
import io.lettuce.core.KeyValue;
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
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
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
    private final StoreErrors errors;
    private final KnownDevices knownDevices = new KnownDevices();
    private final Topology topology;
    private final DeploymentCheck check;
    private final ScheduledExecutorService timers;
    private volatile boolean mgetDenied;

    ShardedRedis(
            Keys keys,
            Topology topology,
            CircuitBreaker breaker,
            DeploymentCheck check,
            ScheduledExecutorService timers,
            StoreErrors errors) {
        this.errors = errors;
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

    KnownDevices knownDevices() {
        return knownDevices;
    }

    CircuitBreaker breaker() {
        return breaker;
    }

    StoreErrors errors() {
        return errors;
    }

    /** Fails at once if the key's shard is known to be away. */
    <T> CompletableFuture<T> call(String key, Call<T> call) {
        Optional<Unavailable> away = breaker.refusal(() -> Keys.slot(key));
        return away.isPresent() ? failedFuture(away.get()) : probe(key, call);
    }

    /** Sends it even to a shard that is away, to learn whether it is back. */
    <T> CompletableFuture<T> probe(String key, Call<T> call) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        attempt(key, call, answer, 1);
        return answer;
    }

    <T> CompletableFuture<Void> run(String key, Call<T> call) {
        return call(key, call).thenRun(() -> {});
    }

    /** Reads strings of one slot. The ACLs that the first release gave to operators lack {@code MGET}, so it can do without. */
    CompletableFuture<List<Optional<String>>> getAll(
            RedisClusterAsyncCommands<String, String> commands, String[] names) {
        if (mgetDenied) {
            return Futures.each(
                    List.of(names),
                    name -> commands.get(name).toCompletableFuture().thenApply(Optional::ofNullable));
        }
        return commands.mget(names)
                .toCompletableFuture()
                .thenApply(values -> values.stream().map(KeyValue::optional).toList())
                .exceptionallyCompose(failure -> {
                    if (!RedisErrors.is(failure, "NOPERM")) {
                        return failedFuture(failure);
                    }
                    mgetDenied = true;
                    return getAll(commands, names);
                });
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

    /** Runs a script that opens with {@code user.lua}. It declares these devices, the known ones, and any others that it asks for. */
    CompletableFuture<ScriptReply> onUser(Script script, UserId user, Set<DeviceId> devices, Object... arguments) {
        List<String> named = names(devices);
        List<String> known = script.needsDevices() ? knownDevices.of(user) : List.of();
        return declare(
                script,
                user,
                union(known, named),
                arguments,
                MAX_DECLARATIONS,
                listed -> knownDevices.put(user, union(listed, named)));
    }

    /** As {@link #onUser}, for a script that takes each declared device that is not listed for a stray. So it is given no guesses. */
    CompletableFuture<ScriptReply> onUserAndStrays(
            Script script, UserId user, Set<DeviceId> strays, Object... arguments) {
        return declare(script, user, names(strays), arguments, MAX_DECLARATIONS, listed -> {});
    }

    private CompletableFuture<ScriptReply> declare(
            Script script,
            UserId user,
            List<String> devices,
            Object[] own,
            int tries,
            Consumer<List<String>> onLearnt) {
        List<Object> arguments = new ArrayList<>(2 + devices.size() + own.length);
        arguments.add(user);
        arguments.add(devices.size());
        arguments.addAll(devices);
        Collections.addAll(arguments, own);
        return script(script, keys.ofUser(user, devices), arguments.toArray()).thenCompose(reply -> {
            if (!reply.has(0) || !reply.items().get(0).equals("undeclared")) {
                return completedFuture(reply);
            } else if (tries == 0) {
                return failedFuture(new Unavailable("This user's devices are changing too fast to be read."));
            }
            List<String> listed = reply.list(1).texts();
            onLearnt.accept(listed);
            return declare(script, user, union(devices, listed), own, tries - 1, onLearnt);
        });
    }

    private static List<String> names(Set<DeviceId> devices) {
        List<String> names = new ArrayList<>(devices.size());
        devices.forEach(device -> names.add(device.value()));
        return names;
    }

    private static List<String> union(List<String> some, List<String> others) {
        if (some.isEmpty()) {
            return others;
        }
        return some.containsAll(others)
                ? some
                : Stream.concat(some.stream(), others.stream()).distinct().toList();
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
    private <T> void attempt(String key, Call<T> call, CompletableFuture<T> answer, int attempt) {
        Futures.when(
                Futures.attempt(() -> call.send(topology.commands(), key).toCompletableFuture()),
                answer::complete,
                failure -> {
                    if (WHILE_A_SLOT_MOVES.allowsRetry(attempt)
                            && RedisErrors.is(failure, "TRYAGAIN")
                            && !timers.isShutdown()) {
                        CompletableFuture.delayedExecutor(
                                        WHILE_A_SLOT_MOVES.waitAfter(attempt).toMillis(), TimeUnit.MILLISECONDS, timers)
                                .execute(() -> attempt(key, call, answer, attempt + 1));
                    } else {
                        answer.completeExceptionally(explain(failure));
                    }
                });
    }
}
