package dev.muster.core.node;

import dev.muster.core.fleet.Membership;
import dev.muster.core.gateway.Gateway;
import dev.muster.core.model.SlotRange;
import dev.muster.core.model.Unavailable;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.store.DurableStore;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a node says of itself on {@code /readyz}. It is ready while it can serve anybody. Nobody needs a token to ask, so the
 * answers name no server and no folder.
 */
record Readiness(Membership membership, Gateway gateway, DurableStore durable) {
    Optional<String> whyUnready() {
        if (!gateway.isAccepting()) {
            return Optional.of("This node is draining.");
        } else if (membership.hasJoined() && !membership.store().isEveryShardAway()) {
            return Optional.empty();
        }
        boolean full = membership.store().problems().values().stream().anyMatch(Readiness::isFull);
        return Optional.of(full ? ShardsView.Server.FULL : "The live store cannot be reached.");
    }

    List<String> problems() {
        Stream<String> shards = membership.store().problems().entrySet().stream()
                .map(shard ->
                        "The shard with slots " + SlotRange.words(shard.getKey().ranges())
                                + (isFull(shard.getValue()) ? " is full." : " cannot be reached."));
        return Stream.concat(shards, durable.problem().map(named -> "The durable store's disk is full.").stream())
                .toList();
    }

    private static boolean isFull(Unavailable problem) {
        return problem.reason() == Unavailable.Reason.FULL;
    }
}
