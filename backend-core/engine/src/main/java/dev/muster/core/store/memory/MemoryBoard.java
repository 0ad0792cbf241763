package dev.muster.core.store.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.fleet.Board;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

final class MemoryBoard implements Board {
    private record Place(int slot, String name) {}

    private final Clock clock;
    private final Map<Place, Expiring<String>> texts = new HashMap<>();

    MemoryBoard(Clock clock) {
        this.clock = clock;
    }

    @Override
    public synchronized CompletableFuture<Void> put(int slot, String name, String text, Duration time) {
        texts.put(new Place(slot, name), new Expiring<>(text, clock.now().plus(time)));
        return Futures.done();
    }

    @Override
    public synchronized CompletableFuture<Optional<String>> get(int slot, String name) {
        return completedFuture(Optional.ofNullable(texts.computeIfPresent(
                        new Place(slot, name), (place, text) -> text.isOverAt(clock.now()) ? null : text))
                .map(Expiring::value));
    }

    @Override
    public synchronized CompletableFuture<Void> remove(int slot, String name) {
        texts.remove(new Place(slot, name));
        return Futures.done();
    }

    synchronized void clear() {
        texts.clear();
    }
}
