package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.WireEnum;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The servers of the live store.
 *
 * @param shards in slot order
 */
@SchemaName(value = "Shards", alias = "ShardsView")
public record ShardsView(Kind kind, List<Shard> shards) {

    /** Each primary, followed by its replicas. */
    public List<Server> servers() {
        return shards.stream()
                .flatMap(shard -> Stream.concat(Stream.of(shard.primary()), shard.replicas().stream()))
                .toList();
    }

    /** Says how many answered, such as {@code 2 of 3 shards}, if any server gave no figures. */
    public Optional<String> shortfall() {
        List<Server> primaries = shards.stream()
                .filter(shard -> shard.slotCount() > 0)
                .map(Shard::primary)
                .toList();
        return shortfall(primaries, " shards").or(() -> shortfall(servers(), " servers"));
    }

    /** The primaries that own slots and do not answer, if there are others that do. */
    public List<Shard> partlyDown() {
        List<Shard> serving =
                shards.stream().filter(shard -> shard.slotCount() > 0).toList();
        List<Shard> silent =
                serving.stream().filter(shard -> shard.primary().isSilent()).toList();
        return silent.size() < serving.size() ? silent : List.of();
    }

    private static Optional<String> shortfall(List<Server> servers, String noun) {
        long answered =
                servers.stream().filter(server -> server.figures() != null).count();
        return answered == servers.size() ? Optional.empty() : Optional.of(answered + " of " + servers.size() + noun);
    }

    public enum Kind implements WireEnum {
        /** The shards are the memory store's partitions. */
        MEMORY,
        REDIS,
        REDIS_CLUSTER
    }

    /** A primary with its replicas. A failed primary that was replaced has no slots. */
    @SchemaName(value = "Shard", alias = "ShardsViewShard")
    public record Shard(List<SlotRange> slots, int migratingSlots, Server primary, List<Server> replicas) {
        /** Says which part of the users is affected while its primary does not answer. Users are spread evenly over the slots. */
        public String outage() {
            long percent = Math.max(1, Math.round(100.0 * slotCount() / SlotRange.COUNT));
            return primary.address() + " does not answer. "
                    + (slotCount() == SlotRange.COUNT
                            ? "Nobody can connect or be read."
                            : "About " + percent + "% of users, those in slots " + SlotRange.words(slots)
                                    + ", cannot connect or be read.");
        }

        public int slotCount() {
            return slots.stream()
                    .mapToInt(range -> range.last() - range.first() + 1)
                    .sum();
        }
    }

    /**
     * One server.
     *
     * @param address {@code host:port}, or {@code partition N}
     * @param figures null if it did not answer
     * @param problem why it did not, which figures were denied, or {@link #FULL}
     */
    @SchemaName(value = "ShardServer", alias = "ShardsViewServer")
    public record Server(
            String address,
            @Nullable Figures figures,
            @Nullable String problem,
            boolean denied) {
        public static final String FULL =
                "Redis is full: it has reached its maxmemory, and refuses writes. Give it more memory.";

        public boolean isFull() {
            return FULL.equals(problem);
        }

        /** Whether it did not answer at all. A server that answered with a denial is not silent. */
        public boolean isSilent() {
            return figures == null && !denied;
        }
    }

    /**
     * A figure that this kind of server does not have, or would not give, is null.
     *
     * @param maxMemoryBytes null also if it has no limit
     * @param expiredKeys since the server started
     * @param lagBytes for a replica, how far it is behind its primary
     * @param latency the round trip of this probe
     * @param slowLog newest first; it names commands and Muster's scripts, never their arguments
     * @param eviction the policy by which it drops keys when it is full, if it does
     */
    @SchemaName(value = "ServerFigures", alias = "ShardsViewFigures")
    public record Figures(
            @Nullable String version,
            @Nullable Double opsPerSecond,
            @Nullable Long memoryBytes,
            @Nullable Long maxMemoryBytes,
            long keys,
            long expiringKeys,
            long expiredKeys,
            @Nullable Long clients,
            @Nullable Long channels,
            @Nullable Long lagBytes,
            @Nullable Duration latency,
            @Nullable List<SlowCommand> slowLog,
            @Nullable String eviction) {}

    @SchemaName(value = "SlowCommand", alias = "ShardsViewSlowCommand")
    public record SlowCommand(Instant at, Duration took, String command) {}
}
