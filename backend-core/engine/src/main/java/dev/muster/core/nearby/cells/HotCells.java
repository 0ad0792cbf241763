package dev.muster.core.nearby.cells;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.archive.Archive;
import dev.muster.core.bus.TypedBus;
import dev.muster.core.fleet.Membership;
import dev.muster.core.geo.Grid;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.NodeId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps this node on the fleet's current policies, and reports its busiest cells to the {@link PolicyCoordinator}. */
@LoopConfined
public final class HotCells {
    private static final int CELLS_REPORTED = 100;

    /** A report with no cells stands until the next, so it is repeated only in case it was lost. */
    private static final int IDLE_REPORT_EVERY = 10;

    /** Whoever holds this node's subscriptions to positions. */
    public interface Subscriber {
        /** Moves every subscription to the channels that the policies now give it. */
        CompletableFuture<Void> resubscribe();

        /** Reads every followed position again, because some may have been missed. */
        CompletableFuture<Void> reread();
    }

    private final PolicyStore store;
    private final LocalPolicies localPolicies;
    private final Subscriber subscriber;
    private final FailureCounter failures;
    private final PolicyCoordinator coordinator;
    private final Membership membership;
    private final TypedBus bus;
    private final Loop loop;
    private final SingleFlight<Void> read;
    private final SingleFlight<Void> adopt;
    private final SingleFlight<Void> coordinate;
    private long adopted;
    private PolicyCoordinator.@Nullable LoadReport lastReport;
    private @Nullable NodeId lastCoordinator;
    private int ticksUnreported;
    private boolean skipped;

    public HotCells(
            PolicyStore store,
            Archive archive,
            LocalPolicies localPolicies,
            Subscriber subscriber,
            Membership membership,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            Thresholds thresholds,
            Duration interval) {
        this.store = store;
        this.localPolicies = localPolicies;
        this.subscriber = subscriber;
        this.membership = membership;
        this.bus = bus;
        this.loop = loop;
        failures = telemetry.failures(BackgroundWork.CELL_POLICIES);
        coordinator = new PolicyCoordinator(store, archive, membership, loop, telemetry, thresholds, interval);
        read = new SingleFlight<>(loop, this::read, failures);
        adopt = new SingleFlight<>(loop, this::adopt, failures);
        coordinate = new SingleFlight<>(loop, () -> coordinator.step(localPolicies.policies()), failures);
    }

    public CompletableFuture<Void> start() {
        return loop.on(bus.subscribe(PolicyCoordinator.LoadReport.inbox(membership.self()), coordinator::onReport))
                .thenCompose(subscribed -> read.run());
    }

    /** The version for which this node has all its subscriptions. */
    public long adopted() {
        return adopted;
    }

    public void tick(Map<String, CellLoad> loads) {
        read.requestIfIdle();
        membership.memberList().living().stream().findFirst().ifPresent(first -> {
            report(first, new PolicyCoordinator.LoadReport(membership.self(), adopted, busiest(loads)));
            if (first.equals(membership.self())) {
                coordinate.requestIfIdle();
            }
        });
    }

    private void report(NodeId to, PolicyCoordinator.LoadReport report) {
        boolean stands = report.cells().isEmpty()
                && report.equals(lastReport)
                && to.equals(lastCoordinator)
                && membership.memberList().isLarge();
        if (!stands || ++ticksUnreported == IDLE_REPORT_EVERY) {
            ticksUnreported = 0;
            lastReport = report;
            lastCoordinator = to;
            failures.watch(bus.publish(PolicyCoordinator.LoadReport.inbox(to), report));
        }
    }

    /** Reads the policies. If the store has lost them or has older ones, this node's copy is written back. */
    private CompletableFuture<Void> read() {
        long asked = loop.clock().nanos();
        Policies held = localPolicies.policies();
        return loop.on(store.read()
                        .thenCompose(stored ->
                                stored.version() < held.version() ? store.offer(held) : completedFuture(stored)))
                .thenAccept(stored -> {
                    localPolicies.read(stored, asked);
                    if (!stored.equals(held)) {
                        skipped |= stored.version() != adopted + 1;
                        adopt.request();
                    }
                });
    }

    /**
     * Moves the subscriptions to the new policies. If the node skipped a version it may have been listening on the
     * wrong channels, so it also re-reads.
     */
    private CompletableFuture<Void> adopt() {
        long version = localPolicies.policies().version();
        boolean missedSome = skipped;
        skipped = false;
        return subscriber
                .resubscribe()
                .thenRun(() -> adopted = version)
                .thenCompose(subscribed -> missedSome ? subscriber.reread() : Futures.done());
    }

    private static Map<String, CellLoad> busiest(Map<String, CellLoad> loads) {
        return loads.entrySet().stream()
                .filter(cell -> !Grid.isPolar(cell.getKey()))
                .sorted(Comparator.comparingDouble(
                        cell -> -cell.getValue().fixes() - cell.getValue().deliveries()))
                .limit(CELLS_REPORTED)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
