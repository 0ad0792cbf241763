package dev.muster.core.people;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.UserId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The items that are being added to users' lists on this node. They count against a limit before the store has them, so
 * that concurrent requests on one node cannot exceed the limit together.
 */
@LoopConfined
public final class Reservations<T> {
    private final Loop loop;
    private final Map<UserId, List<T>> pending = new HashMap<>();

    public Reservations(Loop loop) {
        this.loop = loop;
    }

    /** Reserves an item until some work ends. The work is given each user's items that were reserved before it. */
    public <R> CompletableFuture<R> during(
            Map<UserId, T> items, Function<Function<UserId, Set<T>>, CompletableFuture<R>> work) {
        Map<UserId, Set<T>> earlier = new HashMap<>();
        items.forEach((user, item) -> {
            List<T> reserved = pending.computeIfAbsent(user, first -> new ArrayList<>(2));
            earlier.put(user, Set.copyOf(reserved));
            reserved.add(item);
        });
        return loop.on(Futures.attempt(() -> work.apply(user -> earlier.getOrDefault(user, Set.of()))))
                .whenComplete((result, failure) -> items.forEach((user, item) -> pending.computeIfPresent(
                        user, (same, reserved) -> reserved.remove(item) && reserved.isEmpty() ? null : reserved)));
    }

    /**
     * Whether a list may take an item, given what it holds and what is reserved. An item that it already holds always
     * fits.
     */
    public static <T> boolean fits(T item, Set<T> held, Set<T> reserved, int limit) {
        long coming = reserved.stream()
                .filter(other -> !held.contains(other) && !other.equals(item))
                .count();
        return held.contains(item) || held.size() + coming < limit;
    }
}
