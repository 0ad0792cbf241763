package dev.muster.core.store.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.internal.core.loadbalancing.DcInferringLoadBalancingPolicy;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.Refusal;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The driver's usual load balancing, except that a server that joins or comes back is used only once it has shown the
 * deployment's stamp. The driver itself compares only the cluster's name, which many clusters share. It is public
 * because the driver creates it by reflection.
 */
public final class VerifiedServersPolicy extends DcInferringLoadBalancingPolicy {
    private static final Logger LOG = LoggerFactory.getLogger(VerifiedServersPolicy.class);
    private static final Executor LATER = CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS);

    private record Expected(CqlSession session, Deployment deployment) {}

    /** The servers that are being asked, each with whether it has been reported as another deployment's. */
    private final Map<Node, Boolean> unproven = new ConcurrentHashMap<>();

    private volatile @Nullable Expected expected;

    public VerifiedServersPolicy(DriverContext context, String profileName) {
        super(context, profileName);
    }

    /** Sets the deployment that servers must show. Only the first call counts, and until then every server is used. */
    static void expect(CqlSession session, Deployment deployment) {
        VerifiedServersPolicy servers = (VerifiedServersPolicy)
                session.getContext().getLoadBalancingPolicy(DriverExecutionProfile.DEFAULT_NAME);
        if (servers.expected == null) {
            servers.expected = new Expected(session, deployment);
        }
    }

    /** The driver follows this with {@link #onUp} once it has connected. */
    @Override
    public synchronized void onAdd(Node server) {
        super.onAdd(server);
        if (expected != null) {
            super.onDown(server);
        }
    }

    @Override
    public synchronized void onUp(Node server) {
        Expected wanted = expected;
        if (wanted == null || server.getDistance() == NodeDistance.IGNORED) {
            super.onUp(server);
        } else if (unproven.putIfAbsent(server, false) == null) {
            ask(server, wanted);
        }
    }

    @Override
    public synchronized void onDown(Node server) {
        unproven.remove(server);
        super.onDown(server);
    }

    @Override
    public synchronized void onRemove(Node server) {
        unproven.remove(server);
        super.onRemove(server);
    }

    private void ask(Node server, Expected wanted) {
        if (!unproven.containsKey(server) || wanted.session().isClosed()) {
            return;
        }
        SimpleStatement read = SimpleStatement.newInstance(CassandraStamp.READ)
                .setNode(server)
                .setConsistencyLevel(ConsistencyLevel.LOCAL_ONE);
        Futures.when(
                Futures.attempt(() -> wanted.session().executeAsync(read).toCompletableFuture())
                        .thenApply(rows -> wanted.deployment()
                                .checkSame(
                                        "this process",
                                        CassandraStamp.deployment(requireNonNull(rows.one())),
                                        "Cassandra at " + server.getEndPoint(),
                                        server)),
                this::admit,
                failure -> {
                    if (failure instanceof Refusal && unproven.replace(server, false, true)) {
                        LOG.warn("No statement is sent to this server. {}", failure.getMessage());
                    }
                    LATER.execute(() -> ask(server, wanted));
                });
    }

    private synchronized void admit(Node server) {
        if (unproven.remove(server) != null) {
            super.onUp(server);
        }
    }
}
