package dev.muster.core.ops.health;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.ShardsView;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What health is judged from. A part that could not be read is null, and its problem says why.
 *
 * @param onNode whether a node gathered it, so that a store that could not be reached is the deployment's trouble
 */
public record Evidence(
        @Nullable FleetEvidence fleet,
        @Nullable String fleetProblem,
        @Nullable ShardsView shards,
        @Nullable String shardsProblem,
        boolean onNode) {
    /** Fails only if the stores are not this deployment's, or hold none. */
    public static CompletableFuture<Evidence> gather(
            CompletableFuture<FleetEvidence> fleet, CompletableFuture<ShardsView> shards, boolean onNode) {
        return fleet.handle((reports, fleetFailure) -> {
                    if (fleetFailure != null
                            && Futures.cause(fleetFailure) instanceof Refusal refusal
                            && refusal.code() != Refusal.Code.FORBIDDEN) {
                        throw refusal;
                    }
                    return shards.handle((servers, shardsFailure) ->
                            new Evidence(reports, problem(fleetFailure), servers, problem(shardsFailure), onNode));
                })
                .thenCompose(both -> both);
    }

    private static @Nullable String problem(@Nullable Throwable failure) {
        return failure == null ? null : Futures.message(failure);
    }
}
