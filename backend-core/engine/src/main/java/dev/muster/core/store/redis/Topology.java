package dev.muster.core.store.redis;

import dev.muster.core.model.SlotRange;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The servers behind one address, as last known. A single Redis is a cluster of one shard. */
interface Topology extends AutoCloseable {
    /**
     * One server.
     *
     * @param primary the address of the server that it replicates; null for a primary
     * @param slots none for a replica, and for a failed primary that has been replaced
     */
    record Server(String address, RedisURI uri, @Nullable String primary, BitSet slots) {
        /** A primary that is in no cluster. */
        static Server whole(RedisURI uri) {
            BitSet slots = new BitSet();
            slots.set(0, SlotRange.COUNT);
            return new Server(Topology.address(uri), uri, null, slots);
        }
    }

    static String address(RedisURI uri) {
        return uri.getHost() + ":" + uri.getPort();
    }

    boolean isCluster();

    /** Sends each command to the primary that owns its key. */
    RedisClusterAsyncCommands<String, String> commands();

    List<Server> servers();

    /** Is told of each command that fails. Returns the failure as a {@link Refusal} or an {@link Unavailable}. */
    default RuntimeException failed(Throwable failure) {
        return RedisErrors.translate(failure);
    }

    /** The primaries that own slots, in slot order. */
    default List<Server> primaries() {
        return servers().stream()
                .filter(server -> !server.slots().isEmpty())
                .sorted(Comparator.comparingInt(server -> server.slots().nextSetBit(0)))
                .toList();
    }

    default Optional<Server> ownerOf(int slot) {
        return servers().stream().filter(server -> server.slots().get(slot)).findFirst();
    }

    @Override
    void close();
}
