package dev.muster.core.repair.sweep;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.archive.Archive;
import dev.muster.core.fleet.Registry;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.telemetry.FailureCounter;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A stored sweep that runs in this process. Twice a second it renews its lock on the run, asks for the lock that lets
 * only one sweep move at a time, writes its progress, and reads any command for it. If the durable store is down, it
 * goes on without recording.
 */
final class StoredSweep implements SweepRun {
    static final Duration JOB_LEASE = ofSeconds(5);

    private static final Duration EVERY = ofMillis(500);
    private static final String TURN = "sweep";

    private final Sweep sweep;
    private final SweepStore store;
    private final NodeId owner;
    private final Loop loop;
    private final FailureCounter failures;
    private final String id;
    private final SingleFlight<Void> record;
    private final CompletableFuture<SweepReport> finished = new CompletableFuture<>();
    private Loop.Timer timer = Loop.Timer.NONE;
    private boolean isListed;
    private boolean lost;
    private long renewedNanos;

    StoredSweep(Sweep sweep, SweepStore store, NodeId owner, Loop loop, FailureCounter failures, boolean isListed) {
        this.failures = failures;
        this.sweep = sweep;
        this.store = store;
        this.owner = owner;
        this.loop = loop;
        this.isListed = isListed;
        id = sweep.report().id();
        renewedNanos = loop.clock().nanos();
        record = new SingleFlight<>(loop, this::record, failures);
    }

    static CompletableFuture<Boolean> claim(Registry registry, String id, NodeId owner) {
        return registry.claim("sweep-run:" + id, owner, JOB_LEASE);
    }

    void startAfter(CompletableFuture<?> first) {
        sweep.throttle().hold("It is starting.");
        sweep.startAfter(first);
        loop.when(
                first,
                ready -> {
                    timer = loop.every(EVERY, this::tick);
                    tick();
                    loop.when(sweep.finished(), this::end, Futures::logUnexpected);
                },
                failure -> Futures.onSuccess(sweep.finished(), finished::complete));
    }

    @Override
    public SweepReport report() {
        return finished.getNow(sweep.report());
    }

    @Override
    public CompletableFuture<SweepReport> finished() {
        return finished;
    }

    @Override
    public void change(SweepChange change) {
        sweep.change(change);
    }

    private void tick() {
        boolean wantsTurn = sweep.throttle().phase() == SweepReport.Phase.RUNNING;
        loop.when(
                renew().thenCompose(own -> own
                        ? turn(wantsTurn ? JOB_LEASE : Duration.ZERO).thenApply(Optional::of)
                        : completedFuture(Optional.<Boolean>empty())),
                turn -> {
                    lost |= turn.isEmpty();
                    sweep.throttle().hold(turn.orElse(false) && wantsTurn ? null : "Another sweep has its turn.");
                    if (lost) {
                        sweep.change(SweepChange.to(SweepReport.Phase.ABORTED));
                    } else if (!record.isRunning() && !sweep.finished().isDone()) {
                        record.request();
                    }
                },
                // The walk needs the same store, and reports the outage itself.
                failures.andThen(failure -> sweep.throttle().hold(null)));
    }

    /**
     * Renews the lock on the run, and says whether the run is still this process's. After a lapse the lock may be free
     * only because another process has taken the sweep over and finished it.
     */
    private CompletableFuture<Boolean> renew() {
        long asked = loop.clock().nanos();
        return loop.on(claim(store.registry(), id, owner))
                .thenCompose(own -> own && loop.clock().nanos() - renewedNanos >= JOB_LEASE.toNanos()
                        ? isStillOpen()
                        : completedFuture(own))
                .thenApply(own -> {
                    renewedNanos = own ? Math.max(renewedNanos, asked) : renewedNanos;
                    return own;
                });
    }

    private CompletableFuture<Boolean> isStillOpen() {
        return loop.on(store.read(SweepStore.entry(sweep.report(), new SweepChange(null, null))))
                .thenApply(stored -> stored.filter(SweepReport::isOver).isEmpty())
                .exceptionally(failure -> {
                    failures.accept(failure);
                    return true;
                });
    }

    private CompletableFuture<Boolean> turn(Duration time) {
        return store.registry().claim(TURN, new NodeId(id, 0), sweep.finished().isDone() ? Duration.ZERO : time);
    }

    private CompletableFuture<Void> record() {
        SweepReport report = sweep.report();
        Archive.Entry asItIs = SweepStore.entry(report, new SweepChange(null, null));
        CompletableFuture<Void> written = loop.on(store.write(report));
        if (report.isOver()) {
            return written.thenCompose(done -> store.close(asItIs));
        }
        return written.thenCompose(done -> isListed ? Futures.done() : store.putCommand(asItIs))
                .thenRunAsync(() -> isListed = true, loop)
                .thenCompose(listed -> store.commandOf(id))
                .thenAccept(command -> command.ifPresent(entry -> sweep.change(entry.as(SweepChange.class))));
    }

    private void end(SweepReport report) {
        timer.cancel();
        loop.when(
                lost ? completedFuture(false) : renew(),
                own -> {
                    if (own) {
                        Futures.when(
                                CompletableFuture.allOf(turn(Duration.ZERO), record.run()),
                                done -> finished.complete(report),
                                failures.andThen(failure -> finished.complete(report)));
                    } else {
                        finished.completeExceptionally(new Refusal(
                                Refusal.Code.CONFLICT,
                                "This process fell silent, and another has taken the sweep over."));
                    }
                },
                failures.andThen(failure -> finished.complete(report)));
    }
}
