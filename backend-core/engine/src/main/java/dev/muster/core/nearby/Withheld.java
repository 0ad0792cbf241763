package dev.muster.core.nearby;

import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.UserId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The friends on a viewer's list whom a new connection was not sent, because their privacy was being read. Those who
 * turn out to stay are sent later, to that connection alone.
 */
@LoopConfined
final class Withheld {
    private final Map<Consumer<NearbyUpdate>, Set<UserId>> byConnection = new LinkedHashMap<>(0);

    void add(Consumer<NearbyUpdate> connection, UserId friend) {
        byConnection.computeIfAbsent(connection, none -> new HashSet<>()).add(friend);
    }

    boolean contains(UserId friend) {
        return !byConnection.isEmpty() && byConnection.values().stream().anyMatch(friends -> friends.contains(friend));
    }

    /** Hands over each connection's friends who no longer wait, except those of whom everybody has just been told. */
    void release(NearbyUpdate told, Predicate<UserId> waits, BiConsumer<Consumer<NearbyUpdate>, Set<UserId>> send) {
        for (Consumer<NearbyUpdate> connection : List.copyOf(byConnection.keySet())) {
            Set<UserId> friends = new HashSet<>(byConnection.getOrDefault(connection, Set.of()));
            byConnection.remove(connection);
            told.gone().forEach(friends::remove);
            told.friends().forEach(near -> friends.remove(near.user()));
            friends.stream().filter(waits).forEach(friend -> add(connection, friend));
            send.accept(connection, friends.stream().filter(waits.negate()).collect(Collectors.toSet()));
        }
    }
}
