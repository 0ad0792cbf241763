package dev.muster.core.gateway;

import dev.muster.core.fleet.DrainProgress;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Refusal;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.shard.Scheduler;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The connections of one worker. */
@LoopConfined
public final class Gateway {

    private final Features features;
    private final LeaseStore leases;
    private final GatewayLimits limits;
    private final Loop loop;
    private final Telemetry telemetry;
    private final Set<Connection> connections = new ObjectLinkedOpenHashSet<>();
    private final PushEncoder pushes = new PushEncoder();
    private final NodeBudgets budgets;
    private final Consumer<Connection> onEnded = this::ended;
    private @Nullable Drain drain;
    private boolean closed;

    public Gateway(
            Features features,
            LeaseStore leases,
            GatewayLimits limits,
            NodeBudgets budgets,
            Loop loop,
            Telemetry telemetry) {
        this.budgets = budgets;
        this.features = features;
        this.leases = leases;
        this.limits = limits;
        this.loop = loop;
        this.telemetry = telemetry;
    }

    /** Accepts a new socket. If the node is full or draining, the connection that is returned is already closed. */
    public Connection open(Transport transport) {
        Connection connection = new Connection(transport, features, limits, budgets, pushes, loop, telemetry, onEnded);
        if (isAccepting() && budgets.reserveConnection(limits.connections())) {
            connections.add(connection);
            return connection;
        }
        telemetry.count(Count.CONNECTIONS_REFUSED);
        if (isAccepting()) {
            telemetry.count(Count.HELLOS_REFUSED);
            connection.close(
                    CloseCode.TRY_LATER,
                    Futures.message(
                            Refusal.pastLimit("connections on a node", limits.connections(), "limits.connections")));
        } else {
            connection.close(CloseCode.DRAINING, "This node is draining. Reconnect.");
        }
        return connection;
    }

    /** As {@link Scheduler#turnAwayHello}, for a listener to ask about each new socket. */
    public Optional<Duration> turnAway() {
        return features.scheduler().turnAwayHello();
    }

    public boolean isAccepting() {
        return drain == null && !closed;
    }

    /** Begins to drain, unless it has already, and completes when no connection is left. The node's workers share the rate. */
    public CompletableFuture<Void> drain(int workers) {
        if (drain == null) {
            drain = new Drain(connections, leases, loop, telemetry, limits.drainPerSecond(), workers);
        }
        return drain.emptied();
    }

    /** Null unless a drain has begun. */
    public @Nullable DrainProgress drainProgress() {
        return drain == null ? null : drain.progress();
    }

    /** Closes every connection at once. It is for an embedded node, whose leases end with it. */
    public void close() {
        closed = true;
        List.copyOf(connections)
                .forEach(connection -> connection.close(CloseCode.DRAINING, "This node is stopping. Reconnect."));
    }

    public GatewayLimits limits() {
        return limits;
    }

    public Loop loop() {
        return loop;
    }

    private void ended(Connection connection) {
        if (connections.remove(connection)) {
            budgets.releaseConnection();
        }
    }
}
