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
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        final int slot;
        /** The connection on which it was last subscribed; null if it must be subscribed again. */
        @Nullable
        StatefulRedisPubSubConnection<String, String> link;

        String address = "";
        CompletableFuture<Void> pending = Futures.done();

        Subscription(String channel) {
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
    private final List<Runnable> gapListeners = new CopyOnWriteArrayList<>();
    private final Map<String, Subscription> wanted = new HashMap<>();
    /**
     * The unsubscribes that this bus has sent. Redis reports a slot that moved away with the same message, so the two
     * must be told apart.
     */
    private final Map<String, Integer> leaving = new HashMap<>();

    private final ScheduledFuture<?> checks;
    private long checked;
    private boolean restored;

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
        return redis.run(commands -> commands.spublish(redis.keys().channel(database, channel), message));
    }

    @Override
    public CompletableFuture<Void> subscribe(String name, Consumer<String> listener) {
        String channel = redis.keys().channel(database, name);
        return onThread(() -> {
            listeners.put(channel, listener);
            Subscription subscription = wanted.computeIfAbsent(channel, Subscription::new);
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
    public void onGap(Runnable listener) {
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
            if (subscription.pending.isDone() && !isInPlace(subscription)) {
                failures.watch(subscribeOnOwner(entry.getKey(), subscription, true));
            }
            settled &= subscription.pending.isDone();
        }
        boolean pingDue = ++checked % CHECKS_PER_PING == 0;
        if (restored && (settled || pingDue)) {
            restored = false;
            gapListeners.forEach(Runnable::run);
        }
        if (pingDue && !wanted.isEmpty()) {
            topology.primaries()
                    .forEach(server -> failures.watch(
                            links.send(server, link -> link.async().ping())));
        }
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
        subscription.pending = RedisErrors.translated(links.to(owner.get())
                .thenComposeAsync(
                        link -> {
                            if (!subscription.equals(wanted.get(channel))) {
                                return Futures.done();
                            }
                            subscription.link = link;
                            return link.async().ssubscribe(channel);
                        },
                        thread)
                .thenRunAsync(() -> restored |= afterGap, thread));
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
