package dev.muster.core.store.redis;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.bus.Bus;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.telemetry.FailureCounter;
import io.lettuce.core.RedisClient;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sharded publish and subscribe. Lettuce does not restore a sharded subscription after a failover or a slot move. So
 * this class keeps the wanted channels itself, and checks several times a second that each is subscribed on the server
 * that owns it. Only one thread uses its state.
 */
final class RedisBus implements Bus {
    private static final long CHECK_EVERY_MILLIS = 250;
    private static final int CHECKS_PER_PING = 8;

    /** One wanted channel. */
    private static final class Subscription {
        final String name;
        final int slot;
        /** The connection on which it was last subscribed; null if it must be subscribed again. */
        @Nullable
        StatefulRedisPubSubConnection<String, String> link;

        String address = "";
        CompletableFuture<Void> pending = Futures.done();

        Subscription(String name, String channel) {
            this.name = name;
            slot = Keys.slot(channel);
        }
    }

    private final ShardedRedis redis;
    private final int database;
    private final Topology topology;
    private final FailureCounter failures;
    private final ScheduledExecutorService thread;
    private final ServerLinks<StatefulRedisPubSubConnection<String, String>> links;
    private final Map<String, Consumer<String>> listeners = new ConcurrentHashMap<>();
    private final List<Consumer<String>> gapListeners = new CopyOnWriteArrayList<>();
    private final Map<String, Subscription> wanted = new HashMap<>();
    /**
     * The unsubscribes that this bus has sent. Redis reports a slot that moved away with the same message, so the two
     * must be told apart.
     */
    private final Map<String, Integer> leaving = new HashMap<>();

    private final ScheduledFuture<?> checks;
    private long checked;

    /** The channels that have been subscribed again, and whose gap is yet to be reported. */
    private final Set<String> restored = new HashSet<>();

    /** The servers whose connection is being tested. */
    private final Set<String> testing = new HashSet<>();

    RedisBus(
            ShardedRedis redis,
            int database,
            Topology topology,
            RedisClient client,
            ScheduledExecutorService thread,
            FailureCounter failures) {
        this.failures = failures;
        this.redis = redis;
        this.database = database;
        this.topology = topology;
        this.thread = thread;
        links = new ServerLinks<>(server ->
                client.connectPubSubAsync(Utf8Codec.CODEC, server.uri()).thenApply(this::listenTo));
        checks = thread.scheduleWithFixedDelay(
                this::check, CHECK_EVERY_MILLIS, CHECK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public CompletableFuture<Void> publish(String channel, String message) {
        return redis.run(redis.keys().channel(database, channel), (commands, key) -> commands.spublish(key, message));
    }

    @Override
    public CompletableFuture<Void> subscribe(String name, Consumer<String> listener) {
        String channel = redis.keys().channel(database, name);
        return onThread(() -> {
            listeners.put(channel, listener);
            Subscription subscription = wanted.computeIfAbsent(channel, none -> new Subscription(name, channel));
            return subscription.pending.isDone() && !isInPlace(subscription)
                    ? subscribeOnOwner(channel, subscription, !subscription.address.isEmpty())
                    : subscription.pending;
        });
    }

    @Override
    public CompletableFuture<Void> unsubscribe(String name) {
        String channel = redis.keys().channel(database, name);
        return onThread(() -> {
            listeners.remove(channel);
            Subscription subscription = wanted.remove(channel);
            return subscription == null || subscription.link == null
                    ? Futures.done()
                    : leave(channel, subscription.link);
        });
    }

    @Override
    public void onGap(Consumer<String> listener) {
        gapListeners.add(listener);
    }

    @Override
    public void close() {
        checks.cancel(false);
        links.close();
    }

    private void check() {
        boolean settled = true;
        for (Map.Entry<String, Subscription> entry : wanted.entrySet()) {
            Subscription subscription = entry.getValue();
            if (subscription.pending.isDone()
                    && !isInPlace(subscription)
                    && !redis.breaker().isOpen(subscription.slot)) {
                failures.watch(subscribeOnOwner(entry.getKey(), subscription, true));
            }
            settled &= subscription.pending.isDone();
        }
        boolean pingDue = ++checked % CHECKS_PER_PING == 0;
        if (settled || pingDue) {
            gapListeners.forEach(restored::forEach);
            restored.clear();
        }
        if (pingDue && !wanted.isEmpty()) {
            topology.primaries().stream()
                    .filter(server -> testing.add(server.address()))
                    .forEach(server -> failures.watch(test(server)
                            .whenCompleteAsync((done, failure) -> testing.remove(server.address()), thread)));
        }
    }

    /**
     * A connection that is silent because its server is frozen has lost nothing, and is kept. It is closed only if it stays
     * silent after the server has answered on another.
     */
    private CompletableFuture<Void> test(Topology.Server server) {
        return links.to(server)
                .thenCompose(link -> link.async()
                        .ping()
                        .exceptionallyCompose(silent -> redis.call(
                                        redis.keys().fences(server.slots().nextSetBit(0)),
                                        (commands, key) -> commands.exists(key))
                                .thenCompose(answered -> links.send(
                                        server, again -> again.async().ping()))))
                .thenRun(() -> {});
    }

    private boolean isInPlace(Subscription subscription) {
        return subscription.link != null
                && subscription.link.isOpen()
                && !subscription.pending.isCompletedExceptionally()
                && topology.ownerOf(subscription.slot)
                        .filter(owner -> owner.address().equals(subscription.address))
                        .isPresent();
    }

    private CompletableFuture<Void> subscribeOnOwner(String channel, Subscription subscription, boolean afterGap) {
        Optional<Topology.Server> owner = topology.ownerOf(subscription.slot);
        if (owner.isEmpty()) {
            return failedFuture(new Unavailable("No Redis server owns slot " + subscription.slot + "."));
        }
        if (subscription.link != null
                && !subscription.address.equals(owner.get().address())) {
            failures.watch(leave(channel, subscription.link));
        }
        subscription.link = null;
        subscription.address = owner.get().address();
        Optional<Unavailable> away = redis.breaker().refusal(() -> subscription.slot);
        subscription.pending = away.isPresent()
                ? failedFuture(away.get())
                : RedisErrors.translated(links.to(owner.get())
                        .thenComposeAsync(
                                link -> {
                                    if (!subscription.equals(wanted.get(channel))) {
                                        return Futures.done();
                                    }
                                    subscription.link = link;
                                    return link.async().ssubscribe(channel);
                                },
                                thread)
                        .thenRunAsync(
                                () -> {
                                    if (afterGap) {
                                        restored.add(subscription.name);
                                    }
                                },
                                thread));
        return subscription.pending;
    }

    /** If unsubscribing fails, the connection has broken, and the subscription has ended with it. */
    private CompletableFuture<Void> leave(String channel, StatefulRedisPubSubConnection<String, String> link) {
        leaving.merge(channel, 1, Integer::sum);
        return failures.tolerate(
                        Futures.attempt(() -> link.async().sunsubscribe(channel).toCompletableFuture()))
                .thenRunAsync(
                        () -> leaving.computeIfPresent(channel, (name, count) -> count == 1 ? null : count - 1),
                        thread);
    }

    private StatefulRedisPubSubConnection<String, String> listenTo(StatefulRedisPubSubConnection<String, String> link) {
        link.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void smessage(String channel, String message) {
                listeners.getOrDefault(channel, nobody -> {}).accept(message);
            }

            @Override
            public void sunsubscribed(String channel, long remaining) {
                thread.execute(() -> {
                    Subscription subscription = wanted.get(channel);
                    if (subscription != null && link.equals(subscription.link) && !leaving.containsKey(channel)) {
                        subscription.link = null;
                    }
                });
            }
        });
        return link;
    }

    private CompletableFuture<Void> onThread(Supplier<CompletableFuture<Void>> work) {
        return RedisErrors.translated(
                Futures.attempt(() -> Futures.done().thenComposeAsync(started -> work.get(), thread)));
    }
}
