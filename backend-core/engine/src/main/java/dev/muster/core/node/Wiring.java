package dev.muster.core.node;

import static java.util.Objects.requireNonNull;

import dev.muster.core.bus.Post;
import dev.muster.core.erasure.FenceBook;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.Locations;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.direct.Audit;
import dev.muster.core.ops.direct.Sources;
import dev.muster.core.presence.Settler;
import dev.muster.core.repair.Repairs;
import dev.muster.core.repair.sweep.SweepLog;
import dev.muster.core.store.DurableStore;
import dev.muster.core.store.LiveStore;
import dev.muster.core.telemetry.Telemetry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a node and an attachment both build over the stores. */
final class Wiring {
    private Wiring() {}

    static Settler settler(
            LiveStore live,
            @Nullable DurableStore durable,
            Post post,
            Telemetry telemetry,
            Locations locations,
            Consumer<UserId> whenChanged) {
        return new Settler(
                live.leases(),
                durable == null ? null : durable.lastSeen(),
                post,
                telemetry,
                locations::removeIfOffline,
                whenChanged,
                user -> new Catalogue(live, requireNonNull(durable), post).eraseAgain(user));
    }

    /** {@code stores} is null without the deployment's durable store. */
    static Sources sources(
            Supplier<CompletableFuture<DeploymentView>> deployment,
            LiveStore live,
            @Nullable Stores stores,
            Settler settler,
            Post post,
            Settings settings,
            Clock clock) {
        Sources.Durable kept = stores == null ? null : durable(stores, post, clock);
        return new Sources(
                deployment,
                live.registry(),
                live.rosters(),
                live.positions(),
                live.policies(),
                live.lanes(),
                live.shards(),
                new Repairs(live.leases(), live.keyspace(), live.watchers(), settler),
                post,
                settings.terms(),
                stores == null || kept == null
                        ? List.of()
                        : new Catalogue(live, stores.durable(), post).all(kept.audit(), kept.sweeps()),
                kept);
    }

    /** The deployment's id, which is random, is the salt of every digest. */
    static FenceBook fences(Stores stores, Post post) {
        return new FenceBook(
                stores.durable().archive(),
                stores.live().fences(),
                post,
                stores.deployment().id());
    }

    static DeploymentView view(Deployment stamp, LiveStore live, @Nullable DurableStore durable) {
        return new DeploymentView(
                stamp.id(),
                stamp.name(),
                stamp.format(),
                live.description(),
                durable == null ? null : durable.description());
    }

    private static Sources.Durable durable(Stores stores, Post post, Clock clock) {
        DurableStore durable = stores.durable();
        return new Sources.Durable(
                durable.directory(),
                durable.blocks(),
                durable.lastSeen(),
                durable.riders(),
                durable.threads(),
                durable.inboxIndex(),
                new Audit(durable.archive(), stores.deployment().id(), clock),
                new SweepLog(
                        durable.archive(),
                        stores.live().registry(),
                        stores.live().fences(),
                        clock),
                fences(stores, post),
                durable::purge);
    }
}
