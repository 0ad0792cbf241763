package dev.muster.core.store.redis;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.DeviceId;
import dev.muster.core.model.UserId;
import dev.muster.core.repair.ExpiryEvents;
import dev.muster.core.telemetry.FailureCounter;
import io.lettuce.core.RedisClient;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/**
 * Listens for key expiry events on every server. That includes replicas, because an event is local to one server and a
 * replica may be promoted at any moment.
 */
final class RedisExpiries implements ExpiryEvents, AutoCloseable {

    private static final long CHECK_EVERY_SECONDS = 2;

    private final Keys keys;
    private final Topology topology;
    private final ScheduledExecutorService timers;
    private final FailureCounter failures;
    private final String channel;
    private final ServerLinks<StatefulRedisPubSubConnection<String, String>> links;
    private final List<BiConsumer<UserId, DeviceId>> listeners = new CopyOnWriteArrayList<>();

    RedisExpiries(
            Keys keys,
            Topology topology,
            RedisClient client,
            ScheduledExecutorService timers,
            FailureCounter failures,
            int database) {
        this.failures = failures;
        this.keys = keys;
        this.topology = topology;
        this.timers = timers;
        channel = "__keyevent@" + database + "__:expired";
        links = new ServerLinks<>(server -> client.connectPubSubAsync(Utf8Codec.CODEC, server.uri())
                .thenApply(link -> {
                    link.addListener(new RedisPubSubAdapter<>() {
                        @Override
                        public void message(String channel, String key) {
                            expired(key);
                        }
                    });
                    return link;
                }));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The store ends its timers together.
    public synchronized void listen(BiConsumer<UserId, DeviceId> listener) {
        if (listeners.isEmpty()) {
            timers.scheduleWithFixedDelay(this::subscribe, 0, CHECK_EVERY_SECONDS, TimeUnit.SECONDS);
        }
        listeners.add(listener);
    }

    /** Subscribing twice changes nothing, so this both checks a link and restores it. */
    private void subscribe() {
        for (Topology.Server server : topology.servers()) {
            failures.watch(links.send(server, link -> link.async().subscribe(channel)));
        }
    }

    private void expired(String key) {
        if (keys.isLease(key)) {
            keys.userKey(key)
                    .ifPresent(lease -> listeners.forEach(
                            listener -> listener.accept(lease.user(), requireNonNull(lease.device()))));
        }
    }

    @Override
    public void close() {
        links.close();
    }
}
