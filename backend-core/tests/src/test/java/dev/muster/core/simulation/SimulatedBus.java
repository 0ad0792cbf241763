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
import java.util.function.Function;

/** One process's connection to the simulated pub/sub, which may lose, delay or repeat messages. */
final class SimulatedBus implements Bus {
    private static final Duration VERY_LATE = ofSeconds(3);
    private static final Duration RESUBSCRIBE_AFTER = ofMillis(250);

    private final World world;
    private final SimulatedProcess process;
    private final Function<String, SimulatedLink> links;
    private final Map<String, Consumer<String>> subscriptions = new TreeMap<>();
    private final Set<String> subscribed = new TreeSet<>();
    private final List<Runnable> gapListeners = new ArrayList<>();

    SimulatedBus(World world, SimulatedProcess process, Function<String, SimulatedLink> links) {
        this.world = world;
        this.process = process;
        this.links = links;
        world.buses.put(process, this);
    }

    Set<String> channels() {
        return subscriptions.keySet();
    }

    @Override
    public CompletableFuture<Void> publish(String channel, String message) {
        return links.apply(channel).send(() -> {
            world.buses.values().forEach(bus -> bus.deliver(channel, message));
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
    public void onGap(Runnable listener) {
        gapListeners.add(listener);
    }

    @Override
    public void close() {}

    private CompletableFuture<Void> sendSubscribe(String channel) {
        return links.apply(channel).send(() -> {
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
                        sendSubscribe(channel),
                        done -> gapListeners.forEach(Runnable::run),
                        failure -> retrySubscribe(channel)));
    }

    private void deliver(String channel, String message) {
        NetworkConditions conditions = world.conditions;
        if (subscribed.contains(channel) && !world.chance(conditions.messagesLost)) {
            Runnable arrive = () -> process.execute(
                    () -> subscriptions.getOrDefault(channel, nobody -> {}).accept(message));
            world.time.after(world.chance(conditions.messagesLate) ? world.upTo(VERY_LATE) : Duration.ZERO, arrive);
            if (world.chance(conditions.messagesRepeated)) {
                world.time.after(world.upTo(VERY_LATE), arrive);
            }
        }
    }
}
