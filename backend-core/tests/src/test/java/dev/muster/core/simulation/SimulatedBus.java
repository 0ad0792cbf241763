package dev.muster.core.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.bus.Bus;
import dev.muster.core.loop.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One process's connection to the simulated pub/sub, which may lose, delay or repeat messages. */
final class SimulatedBus implements Bus {
    private static final Duration VERY_LATE = ofSeconds(3);
    private static final Duration RESUBSCRIBE_AFTER = ofMillis(250);

    private final World world;
    private final SimulatedProcess process;
    private final SimulatedLiveStore store;
    private final Map<String, Consumer<String>> subscriptions = new TreeMap<>();
    private final Set<String> subscribed = new TreeSet<>();
    private final List<Consumer<String>> gapListeners = new ArrayList<>();

    SimulatedBus(World world, SimulatedProcess process, SimulatedLiveStore store) {
        this.world = world;
        this.process = process;
        this.store = store;
        // The first is the main loop's. The workers only publish.
        world.buses.putIfAbsent(process, this);
    }

    Set<String> channels() {
        return subscriptions.keySet();
    }

    @Override
    public CompletableFuture<Void> publish(String channel, String message) {
        return store.send(shardOf(channel), () -> {
            world.buses.values().forEach(bus -> bus.deliver(channel, world.tamper.apply(channel, message)));
            return Futures.done();
        });
    }

    @Override
    public CompletableFuture<Void> subscribe(String channel, Consumer<String> listener) {
        subscriptions.put(channel, listener);
        return sendSubscribe(channel).whenComplete((done, failure) -> {
            if (failure != null) {
                retrySubscribe(channel);
            }
        });
    }

    @Override
    public CompletableFuture<Void> unsubscribe(String channel) {
        subscriptions.remove(channel);
        subscribed.remove(channel);
        return Futures.done();
    }

    @Override
    public void onGap(Consumer<String> listener) {
        gapListeners.add(listener);
    }

    @Override
    public void close() {}

    /** Ends the subscriptions on these shards, as a broken connection does. They are made again when they can be. */
    void disconnectFrom(List<SimulatedShard> shards) {
        List.copyOf(subscribed).stream()
                .filter(channel -> shards.contains(shardOf(channel)))
                .forEach(channel -> {
                    subscribed.remove(channel);
                    retrySubscribe(channel);
                });
    }

    private SimulatedShard shardOf(String channel) {
        return world.shardWith(store.shardMap().slotOfChannel(channel));
    }

    private CompletableFuture<Void> sendSubscribe(String channel) {
        return store.send(shardOf(channel), () -> {
            if (subscriptions.containsKey(channel)) {
                subscribed.add(channel);
            }
            return Futures.done();
        });
    }

    private void retrySubscribe(String channel) {
        process.schedule(
                RESUBSCRIBE_AFTER,
                () -> Futures.when(
                        subscriptions.containsKey(channel) ? sendSubscribe(channel) : Futures.done(),
                        done -> gapListeners.forEach(listener -> listener.accept(channel)),
                        failure -> retrySubscribe(channel)));
    }

    private void deliver(String channel, String message) {
        NetworkConditions conditions = world.conditions;
        if (message != null && subscribed.contains(channel) && !world.chance(conditions.messagesLost)) {
            Runnable arrive = () -> process.execute(
                    () -> subscriptions.getOrDefault(channel, nobody -> {}).accept(message));
            world.time.after(world.chance(conditions.messagesLate) ? world.upTo(VERY_LATE) : Duration.ZERO, arrive);
            if (world.chance(conditions.messagesRepeated)) {
                world.time.after(world.upTo(VERY_LATE), arrive);
            }
        }
    }
}
