package dev.muster.core.bus;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Hedge;
import dev.muster.core.loop.Loop;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every channel working while its shard is away. A subscriber listens on the channel and on its
 * {@link ShardMap spare}. A publisher uses the spare when the channel's own shard fails or is slow, so a message may
 * then arrive twice, or out of order. On a store of one shard this class adds nothing.
 */
public final class FallbackBus implements Bus {
    private static final Duration PATIENCE = ofMillis(500);

    /** How long another node may take to find that a shard is back, and to subscribe there again. */
    private static final Duration TO_RESUBSCRIBE = ofSeconds(4);

    /** {@code spare} is null if no other shard can hold one. */
    private record Subscription(
            Consumer<String> listener, @Nullable String spare) {}

    private final Bus bus;
    private final ShardMap shards;
    private final Loop loop;
    private final Telemetry telemetry;
    private final FailureCounter failures;
    private final Map<String, Subscription> subscriptions = new ConcurrentHashMap<>();
    private final Map<String, String> channelsBySpare = new ConcurrentHashMap<>();
    private final List<Consumer<String>> gapListeners = new CopyOnWriteArrayList<>();
    private final List<Shard> justBack = new CopyOnWriteArrayList<>();
    private volatile List<Shard> layout;
    private volatile boolean everyNodeListens;

    /** The caller closes {@code bus}. */
    public FallbackBus(Bus bus, ShardMap shards, Loop loop, Telemetry telemetry) {
        this.bus = bus;
        this.shards = shards;
        this.loop = loop;
        this.telemetry = telemetry;
        failures = telemetry.failures(BackgroundWork.SUBSCRIPTION);
        layout = shards.shards();
        bus.onGap(this::gapIn);
    }

    /** Until this is true, a message that only a spare took would miss some nodes, so none is published there. */
    public void setEveryNodeListens(boolean onSpares) {
        everyNodeListens = onSpares;
    }

    /** For a while, whatever is published on this shard goes to a spare as well. */
    public void shardRecovered(Shard shard) {
        justBack.add(shard);
        loop.schedule(TO_RESUBSCRIBE, () -> justBack.remove(shard));
    }

    /** Moves the spares that slot moves have put on the same shard as their channel, or made possible. */
    public synchronized void followLayout() {
        if (!layout.equals(shards.shards())) {
            layout = shards.shards();
            new TreeMap<>(subscriptions).forEach((channel, subscription) -> {
                if (!Objects.equals(subscription.spare(), spareOf(channel))) {
                    failures.watch(listenOnSpare(channel, subscription.listener()));
                }
            });
        }
    }

    @Override
    public CompletableFuture<Void> publish(String channel, String message) {
        if (!justBack.isEmpty() && justBack.stream().anyMatch(shard -> shard.holds(shards.slotOfChannel(channel)))) {
            return publishRedundantly(channel, message);
        }
        CompletableFuture<Void> sent = bus.publish(channel, message);
        if (!hasSpares()) {
            return sent;
        }
        return Hedge.of(loop, PATIENCE, sent, () -> {
            telemetry.count(Count.SPARE_PUBLISHES, spareOf(channel) == null ? 0 : 1);
            return publishOnSpare(channel, message, sent);
        });
    }

    /**
     * A shard that has just come back takes a message before its subscribers have returned, and a publisher may not
     * know that it was away.
     */
    @Override
    public CompletableFuture<Void> publishRedundantly(String channel, String message) {
        CompletableFuture<Void> sent = bus.publish(channel, message);
        CompletableFuture<Void> copy = hasSpares() ? publishOnSpare(channel, message, sent) : sent;
        return Hedge.of(loop, PATIENCE, sent, () -> copy);
    }

    private boolean hasSpares() {
        return layout.size() > 1 && everyNodeListens;
    }

    private CompletableFuture<Void> publishOnSpare(String channel, String message, CompletableFuture<Void> ifNoSpare) {
        String spare = spareOf(channel);
        return spare == null ? ifNoSpare : bus.publish(spare, message);
    }

    @Override
    public synchronized CompletableFuture<Void> subscribe(String channel, Consumer<String> listener) {
        CompletableFuture<Void> own = bus.subscribe(channel, listener);
        if (layout.size() == 1) {
            subscriptions.put(channel, new Subscription(listener, null));
            return own;
        }
        CompletableFuture<Void> spare = listenOnSpare(channel, listener);
        return Hedge.of(loop, PATIENCE, own, () -> {
            // The caller goes on to read. Should the channel's own subscription land after all, it lands too late.
            failures.watch(own.thenRun(() -> gapIn(channel)));
            return spareOf(channel) == null ? own : spare;
        });
    }

    @Override
    public synchronized CompletableFuture<Void> unsubscribe(String channel) {
        leaveSpare(subscriptions.remove(channel));
        return bus.unsubscribe(channel);
    }

    @Override
    public void onGap(Consumer<String> listener) {
        gapListeners.add(listener);
    }

    @Override
    public void close() {}

    private CompletableFuture<Void> listenOnSpare(String channel, Consumer<String> listener) {
        String spare = spareOf(channel);
        leaveSpare(subscriptions.put(channel, new Subscription(listener, spare)));
        if (spare == null) {
            return Futures.done();
        }
        channelsBySpare.put(spare, channel);
        return bus.subscribe(spare, listener);
    }

    private void leaveSpare(@Nullable Subscription old) {
        if (old != null && old.spare() != null) {
            channelsBySpare.remove(old.spare());
            failures.watch(bus.unsubscribe(old.spare()));
        }
    }

    /** A gap in a spare loses nothing while the channel's own shard is answering. */
    private void gapIn(String name) {
        String channel = channelsBySpare.getOrDefault(name, name);
        if (channel.equals(name) || shards.breaker().isOpen(shards.slotOfChannel(channel))) {
            gapListeners.forEach(listener -> listener.accept(channel));
        }
    }

    private @Nullable String spareOf(String channel) {
        int slot = shards.slotOfChannel(channel);
        return shards.spareFor(slot).stream()
                .mapToObj(copy -> shards.channelIn(ShardMap.slotOfCopy(slot, copy), channel))
                .findFirst()
                .orElse(null);
    }
}
