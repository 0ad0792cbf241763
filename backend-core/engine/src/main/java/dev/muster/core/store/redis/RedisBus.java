package dev.muster.core.store.redis;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.bus.Bus;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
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
 * Sharded publish and subscribe. Lettuce does not restore a sharded subscription after a failover or a slot move, so
 * this class keeps the wishes itself and compares them, several times a second, with the link to each channel's owner.
 * Its state belongs to one thread.
 */
final class RedisBus implements Bus {
    private static final long CHECK_EVERY_MILLIS = 250;
    private static final int CHECKS_PER_PING = 8;

    /** One wanted channel. */
    private static final class Wish {
        final int slot;
        /** Where it was last asked for; null if it must be asked for again. */
        @Nullable
        StatefulRedisPubSubConnection<String, String> link;

        String address = "";
        CompletableFuture<Void> asking = Futures.done();

        Wish(String channel) {
            slot = Keys.slot(channel);
        }
    }

    private final ShardedRedis redis;
    private final int database;
    private final Topology topology;
    private final ScheduledExecutorService thread;
    private final ServerLinks<StatefulRedisPubSubConnection<String, String>> links;
    private final Map<String, Consumer<String>> listeners = new ConcurrentHashMap<>();
    private final List<Runnable> gapListeners = new CopyOnWriteArrayList<>();
    private final Map<String, Wish> wishes = new HashMap<>();
    /** Ends that this bus asked for, which must not be taken for a slot that moved away. */
    private final Map<String, Integer> leaving = new HashMap<>();

    private final ScheduledFuture<?> checks;
    private long checked;
    private boolean restored;

    RedisBus(ShardedRedis redis, int database, Topology topology, RedisClient client, ScheduledExecutorService thread) {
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
            Wish wish = wishes.computeIfAbsent(channel, Wish::new);
            return wish.asking.isDone() && !isMet(wish) ? ask(channel, wish, !wish.address.isEmpty()) : wish.asking;
        });
    }

    @Override
    public CompletableFuture<Void> unsubscribe(String name) {
        String channel = redis.keys().channel(database, name);
        return onThread(() -> {
            listeners.remove(channel);
            Wish wish = wishes.remove(channel);
            return wish == null || wish.link == null ? Futures.done() : leave(channel, wish.link);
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
        for (Map.Entry<String, Wish> entry : wishes.entrySet()) {
            Wish wish = entry.getValue();
            if (wish.asking.isDone() && !isMet(wish)) {
                Futures.when(ask(entry.getKey(), wish, true), met -> {}, askedAgainAtTheNextCheck -> {});
            }
            settled &= wish.asking.isDone();
        }
        boolean pingDue = ++checked % CHECKS_PER_PING == 0;
        if (restored && (settled || pingDue)) {
            restored = false;
            gapListeners.forEach(Runnable::run);
        }
        if (pingDue && !wishes.isEmpty()) {
            topology.primaries()
                    .forEach(server -> Futures.when(
                            links.send(server, link -> link.async().ping()), alive -> {}, closedByLinks -> {}));
        }
    }

    private boolean isMet(Wish wish) {
        return wish.link != null
                && wish.link.isOpen()
                && !wish.asking.isCompletedExceptionally()
                && topology.ownerOf(wish.slot)
                        .filter(owner -> owner.address().equals(wish.address))
                        .isPresent();
    }

    private CompletableFuture<Void> ask(String channel, Wish wish, boolean afterGap) {
        Optional<Topology.Server> owner = topology.ownerOf(wish.slot);
        if (owner.isEmpty()) {
            return failedFuture(new Unavailable("No Redis server owns slot " + wish.slot + "."));
        }
        if (wish.link != null && !wish.address.equals(owner.get().address())) {
            Futures.when(leave(channel, wish.link), left -> {}, failure -> {});
        }
        wish.link = null;
        wish.address = owner.get().address();
        wish.asking = RedisErrors.translated(links.to(owner.get())
                .thenComposeAsync(
                        link -> {
                            if (!wish.equals(wishes.get(channel))) {
                                return Futures.done();
                            }
                            wish.link = link;
                            return link.async().ssubscribe(channel);
                        },
                        thread)
                .thenRunAsync(() -> restored |= afterGap, thread));
        return wish.asking;
    }

    /** A subscription that cannot be ended has ended with its link. */
    private CompletableFuture<Void> leave(String channel, StatefulRedisPubSubConnection<String, String> link) {
        leaving.merge(channel, 1, Integer::sum);
        return Futures.attempt(() -> link.async().sunsubscribe(channel).toCompletableFuture())
                .handleAsync(
                        (left, failure) ->
                                leaving.computeIfPresent(channel, (name, count) -> count == 1 ? null : count - 1),
                        thread)
                .thenRun(() -> {});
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
                    Wish wish = wishes.get(channel);
                    if (wish != null && link.equals(wish.link) && !leaving.containsKey(channel)) {
                        wish.link = null;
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
