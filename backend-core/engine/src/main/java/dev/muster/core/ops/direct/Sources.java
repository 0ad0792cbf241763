package dev.muster.core.ops.direct;

import dev.muster.core.bus.Post;
import dev.muster.core.erasure.FenceBook;
import dev.muster.core.erasure.Place;
import dev.muster.core.fleet.Registry;
import dev.muster.core.fleet.Rosters;
import dev.muster.core.model.Refusal;
import dev.muster.core.nearby.Positions;
import dev.muster.core.nearby.cells.PolicyStore;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.people.BlockStore;
import dev.muster.core.people.Directory;
import dev.muster.core.presence.LastSeenStore;
import dev.muster.core.presence.Leases;
import dev.muster.core.repair.Repairs;
import dev.muster.core.repair.sweep.SweepLog;
import dev.muster.core.report.Terms;
import dev.muster.core.riders.Lanes;
import dev.muster.core.riders.RiderStore;
import dev.muster.core.threads.InboxIndex;
import dev.muster.core.threads.ThreadStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The ports that operations reads.
 *
 * @param deployment checks afresh whose stores these are, and fails if they are nobody's or have become another's
 * @param terms this process's own, for when no node reports one
 * @param catalogue every place that holds users' data
 * @param durable null when attached without the deployment's durable store
 */
public record Sources(
        Supplier<CompletableFuture<DeploymentView>> deployment,
        Registry registry,
        Rosters rosters,
        Positions positions,
        PolicyStore policies,
        Lanes lanes,
        ShardProbe shards,
        Repairs repairs,
        Post post,
        Terms terms,
        List<Place> catalogue,
        @Nullable Durable durable) {
    /** What needs the durable store. */
    public record Durable(
            Directory directory,
            BlockStore blocks,
            LastSeenStore lastSeen,
            RiderStore riders,
            ThreadStore threads,
            InboxIndex inboxIndex,
            Audit audit,
            SweepLog sweeps,
            FenceBook fences,
            Supplier<CompletableFuture<Void>> purge) {}

    Leases leases() {
        return repairs.leases();
    }

    Durable requireDurable() {
        if (durable == null) {
            throw new Refusal(
                    Refusal.Code.CONFLICT,
                    "This needs the deployment's durable store. Attach with its Cassandra or its data folder.");
        }
        return durable;
    }

    /** Does some work once the stores have been found to be this deployment's still. */
    <T> CompletableFuture<T> checked(Supplier<CompletableFuture<T>> work) {
        return deployment.get().thenCompose(same -> work.get());
    }
}
