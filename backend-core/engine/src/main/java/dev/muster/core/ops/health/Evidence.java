package dev.muster.core.ops.health;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.ShardsView;
import java.util.Optional;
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
        return outcome(fleet).thenCombine(outcome(shards), (fleetFailure, shardsFailure) -> {
            if (fleetFailure.orElse(null) instanceof Refusal refusal && refusal.code() != Refusal.Code.FORBIDDEN) {
                throw refusal;
            }
            return new Evidence(
                    fleetFailure.isEmpty() ? fleet.getNow(null) : null,
                    fleetFailure.map(Futures::message).orElse(null),
                    shardsFailure.isEmpty() ? shards.getNow(null) : null,
                    shardsFailure.map(Futures::message).orElse(null),
                    onNode);
        });
    }

    /** Completes with the read's failure, or with nothing if it succeeded. */
    private static CompletableFuture<Optional<Throwable>> outcome(CompletableFuture<?> read) {
        return read.handle((value, failure) -> Optional.ofNullable(failure).map(Futures::cause));
    }
}
