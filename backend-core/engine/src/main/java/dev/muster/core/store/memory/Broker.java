package dev.muster.core.store.memory;

import dev.muster.core.bus.Bus;
import dev.muster.core.loop.Futures;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Carries messages between the buses of one process, on the publisher's thread. It loses none. */
final class Broker {
    private final Map<String, Map<Bus, Consumer<String>>> channels = new HashMap<>();

    Bus open() {
        return new Bus() {
            @Override
            public CompletableFuture<Void> publish(String channel, String message) {
                listeners(channel).forEach(listener -> listener.accept(message));
                return Futures.done();
            }

            @Override
            public CompletableFuture<Void> subscribe(String channel, Consumer<String> listener) {
                add(channel, this, listener);
                return Futures.done();
            }

            @Override
            public CompletableFuture<Void> unsubscribe(String channel) {
                remove(channel, this);
                return Futures.done();
            }

            @Override
            public void onGap(Consumer<String> listener) {}

            @Override
            public void close() {
                removeAll(this);
            }
        };
    }

    private synchronized List<Consumer<String>> listeners(String channel) {
        return List.copyOf(channels.getOrDefault(channel, Map.of()).values());
    }

    private synchronized void add(String channel, Bus bus, Consumer<String> listener) {
        channels.computeIfAbsent(channel, name -> new LinkedHashMap<>()).put(bus, listener);
    }

    private synchronized void remove(String channel, Bus bus) {
        Map<Bus, Consumer<String>> listeners = channels.get(channel);
        if (listeners != null && listeners.remove(bus) != null && listeners.isEmpty()) {
            channels.remove(channel);
        }
    }

    private synchronized void removeAll(Bus bus) {
        List.copyOf(channels.keySet()).forEach(channel -> remove(channel, bus));
    }
}
