package dev.muster.core.ops.direct;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.NodeId;
import dev.muster.core.ops.KeyFamilies;
import dev.muster.core.ops.ShardsView;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** Asks the live store's servers about themselves. It writes nothing, and its cost does not grow with their keys. */
public interface ShardProbe {
    /** A server that does not answer is listed without figures. Fails only if none answers. */
    CompletableFuture<ShardsView> probe();

    /** Looks at these nodes' rosters on one server, and at a fixed number of its other keys, whatever it holds. */
    default CompletableFuture<KeyFamilies> sampleKeys(String address, List<NodeId> nodes) {
        return completedFuture(
                new KeyFamilies(address, null, 0, List.of(), "The memory store has no Redis keys to sample."));
    }

    /** How many commands of any kind this process has sent them. Empty for a store in its own memory. */
    default OptionalLong commandsSent() {
        return OptionalLong.empty();
    }

    /** The addresses of the servers that carry messages. None for a store in this process's memory. */
    default List<String> brokers() {
        return List.of();
    }

    default Optional<String> brokerOf(String channel) {
        return Optional.empty();
    }
}
