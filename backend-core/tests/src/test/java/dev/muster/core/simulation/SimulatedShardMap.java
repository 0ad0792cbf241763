package dev.muster.core.simulation;

import dev.muster.core.model.SlotRange;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.CircuitBreaker;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.text.Hashes;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One process's view of the simulated shards. It hashes as the memory store does, since fences name those slots. */
public record SimulatedShardMap(List<Shard> shards, CircuitBreaker breaker) implements ShardMap {
    private static final Pattern IN_SLOT = Pattern.compile("^(\\d+)/");

    static int slotOfKey(Object key) {
        return Math.floorMod(Hashes.of(key.toString()), SlotRange.COUNT);
    }

    @Override
    public int slotOf(UserId user) {
        return slotOfKey(user);
    }

    @Override
    public int slotOfTag(String tag) {
        return slotOfKey(tag);
    }

    @Override
    public int slotOfChannel(String channel) {
        return slotOfName(channel);
    }

    static int slotOfName(String channel) {
        Matcher spare = IN_SLOT.matcher(channel);
        return spare.lookingAt() ? Integer.parseInt(spare.group(1)) : slotOfKey(channel);
    }

    @Override
    public String channelIn(int slot, String channel) {
        return slot + "/" + channel;
    }
}
