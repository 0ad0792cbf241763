package dev.muster.core.ops;

import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.Rosters;
import dev.muster.core.nearby.Positions;
import dev.muster.core.people.Directory;
import dev.muster.core.presence.LastSeenStore;
import dev.muster.core.presence.Leases;
import dev.muster.core.repair.Repairs;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The ports that operations reads.
 *
 * @param deployment checks afresh whose stores these are, and fails if they are nobody's or have become another's
 * @param durable null when attached without the deployment's durable store
 */
public record Sources(
        Supplier<CompletableFuture<DeploymentView>> deployment,
        Registry registry,
        Rosters rosters,
        Positions positions,
        ShardProbe shards,
        Repairs repairs,
        @Nullable Durable durable) {
    /** The durable store's ports. */
    public record Durable(Directory directory, LastSeenStore lastSeen) {}

    Leases leases() {
        return repairs.leases();
    }
}
