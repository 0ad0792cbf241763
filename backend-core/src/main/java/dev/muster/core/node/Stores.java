package dev.muster.core.node;

import dev.muster.core.model.Clock;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.Futures;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.Sources;
import dev.muster.core.presence.Settler;
import dev.muster.core.repair.Repairs;
import dev.muster.core.store.DurableStore;
import dev.muster.core.store.LiveStore;
import dev.muster.core.store.cassandra.CassandraStore;
import dev.muster.core.store.memory.MemoryStore;
import dev.muster.core.store.redis.RedisStore;
import dev.muster.core.store.sqlite.SqliteStore;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A deployment's two stores, open and stamped. */
public record Stores(LiveStore live, DurableStore durable, Deployment deployment) {
    /** Blocks while it stamps them. */
    public static Stores stamped(LiveStore live, DurableStore durable, Settings settings) {
        return new Stores(live, durable, Futures.join(Stamps.establish(live, durable, settings.deploymentName)));
    }

    /** Opens the stores for a node, making whatever is missing. */
    static Stores open(StoreOptions options, Settings settings, Closer parts) {
        LiveStore live = parts.add(live(options, settings));
        if (options.cassandra() != null) {
            return stamped(
                    live,
                    parts.add(CassandraStore.create(settings.cassandra(options.cassandra(), options.secrets()))),
                    settings);
        }
        parts.add(options.folder().lock(options.redis() == null));
        return stamped(live, parts.add(SqliteStore.create(options.folder().path())), settings);
    }

    static LiveStore live(StoreOptions options, Settings settings) {
        return options.redis() == null
                ? new MemoryStore(Clock.system())
                : RedisStore.connect(settings.redis(options.redis(), options.secrets()));
    }

    static DeploymentView view(Deployment stamp, LiveStore live, @Nullable DurableStore durable) {
        return new DeploymentView(
                stamp.id(),
                stamp.name(),
                stamp.format(),
                live.description(),
                durable == null ? null : durable.description());
    }

    static Sources sources(
            Supplier<CompletableFuture<DeploymentView>> deployment,
            LiveStore live,
            @Nullable DurableStore durable,
            Settler settler) {
        return new Sources(
                deployment,
                live.registry(),
                live.rosters(),
                live.positions(),
                live.shards(),
                new Repairs(live.leases(), live.keyspace(), live.watchers(), settler),
                durable == null ? null : new Sources.Durable(durable.directory(), durable.lastSeen()));
    }
}
