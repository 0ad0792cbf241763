package dev.muster.core.shard;

import dev.muster.core.model.SlotRange;
import dev.muster.core.model.UserId;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Where the live store keeps what, as last known. It asks no server, and may be used from any thread.
 *
 * <p>A roster or a channel lives in one slot, but serves users of every shard. So each has a <b>spare</b> on another
 * shard, for when its own does not answer.
 */
public interface ShardMap {
    /**
     * How many slots further on each possible spare lies; the first is the original. Nodes find each other's spares by
     * these, so never change them.
     */
    List<Integer> SPARE_OFFSETS = List.of(0, 8_192, 4_096, 12_288);

    /** In slot order. It is the same list object until the layout changes. */
    List<Shard> shards();

    int slotOf(UserId user);

    /** The slot of the keys that have this hash tag. */
    int slotOfTag(String tag);

    int slotOfChannel(String channel);

    /** A name for a copy of this channel that lies in this slot. */
    String channelIn(int slot, String channel);

    /** The store consults it before every call but a {@code LossMarker}'s. */
    CircuitBreaker breaker();

    /** The registry shares its slot with the deployment's stamp and the cells' policies. */
    default int registrySlot() {
        return slotOfTag("fleet");
    }

    default int slotOfLane(int lane) {
        return slotOfTag("riders-" + lane);
    }

    /** The {@link Shard#firstSlot} of the shard that holds this slot; -1 if none does. */
    default int shardOf(int slot) {
        for (Shard shard : shards()) {
            if (shard.holds(slot)) {
                return shard.firstSlot();
            }
        }
        return -1;
    }

    default int shardOf(UserId user) {
        return shards().size() == 1 ? 0 : shardOf(slotOf(user));
    }

    /** Says which users are on a shard. */
    default Predicate<UserId> usersOf(Shard shard) {
        return user -> shard.holds(slotOf(user));
    }

    /** Which of a slot's possible spares is the first on another shard. Empty if none is. */
    default OptionalInt spareFor(int slot) {
        int own = shardOf(slot);
        return IntStream.range(1, SPARE_OFFSETS.size())
                .filter(copy -> shardOf(slotOfCopy(slot, copy)) != own)
                .findFirst();
    }

    static int slotOfCopy(int slot, int copy) {
        return (slot + SPARE_OFFSETS.get(copy)) % SlotRange.COUNT;
    }
}
