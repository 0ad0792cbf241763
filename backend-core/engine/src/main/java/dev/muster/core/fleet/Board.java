package dev.muster.core.fleet;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Texts that expire, each in a slot of the writer's choice. A large fleet keeps its reports here, so that they are spread over
 * the shards. Every write is safe to repeat.
 */
public interface Board {
    CompletableFuture<Void> put(int slot, String name, String text, Duration time);

    /** Writes nothing, so that it works with read-only credentials. */
    CompletableFuture<Optional<String>> get(int slot, String name);

    CompletableFuture<Void> remove(int slot, String name);
}
