package dev.muster.core.shard;

import dev.muster.core.model.SlotRange;
import java.util.BitSet;
import java.util.List;

/**
 * One primary's slots. A store that is no cluster is one shard.
 *
 * @param primary its address
 * @param slots never changed after it is made
 */
public record Shard(String primary, BitSet slots) {
    /** A shard that holds every slot. */
    public static Shard whole(String primary) {
        return new Shard(primary, everySlot());
    }

    public static BitSet everySlot() {
        return SlotRange.bits(List.of(new SlotRange(0, SlotRange.COUNT - 1)));
    }

    public boolean isWhole() {
        return slots.cardinality() == SlotRange.COUNT;
    }

    public boolean holds(int slot) {
        return slots.get(slot);
    }

    /** It names the shard, since it stays the same through a failover. */
    public int firstSlot() {
        return slots.nextSetBit(0);
    }

    public List<SlotRange> ranges() {
        return SlotRange.of(slots);
    }
}
