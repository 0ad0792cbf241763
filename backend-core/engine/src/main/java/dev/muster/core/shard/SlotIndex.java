package dev.muster.core.shard;

import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.UserId;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;

/**
 * Things listed by their user's slot. A fence names a slot but no user, so this is how a node finds the few users whom
 * it may concern.
 */
@LoopConfined
public final class SlotIndex<T> {
    private final ShardMap shards;
    private final Int2ObjectMap<List<T>> bySlot = new Int2ObjectOpenHashMap<>();

    public SlotIndex(ShardMap shards) {
        this.shards = shards;
    }

    public void add(UserId user, T item) {
        bySlot.computeIfAbsent(shards.slotOf(user), slot -> new ArrayList<>(1)).add(item);
    }

    public void remove(UserId user, T item) {
        int slot = shards.slotOf(user);
        List<T> items = bySlot.get(slot);
        if (items != null && items.remove(item) && items.isEmpty()) {
            bySlot.remove(slot);
        }
    }

    /** A copy, so the caller may remove items as it goes. */
    public List<T> in(int slot) {
        return List.copyOf(bySlot.getOrDefault(slot, List.of()));
    }
}
