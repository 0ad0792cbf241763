package dev.muster.core.repair.sweep;

import dev.muster.core.archive.Archive;
import dev.muster.core.fleet.StoreTrust;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.repair.AccountRepairer;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Starts stored sweeps, passes commands to them wherever they run, and takes over those whose process has gone. It may
 * be used from any thread.
 */
public final class SweepRunner {
    private final SweepStore store;
    private final AccountRepairer repairer;
    private final StoreTrust trust;
    private final Supplier<CompletableFuture<Void>> lull;
    private final NodeId self;
    private final Loop loop;
    private final FailureCounter failures;
    private final Consumer<SweepReport> onEnd;
    private final Set<String> owned = ConcurrentHashMap.newKeySet();

    /** A sweep waits for {@code lull} before each page. {@code onEnd} is called on the loop for each run that ends here. */
    public SweepRunner(
            SweepStore store,
            AccountRepairer repairer,
            StoreTrust trust,
            Supplier<CompletableFuture<Void>> lull,
            NodeId self,
            Loop loop,
            Telemetry telemetry,
            Consumer<SweepReport> onEnd) {
        failures = telemetry.failures(BackgroundWork.SWEEP_UPKEEP);
        this.store = store;
        this.repairer = repairer;
        this.trust = trust;
        this.lull = lull;
        this.self = self;
        this.loop = loop;
        this.onEnd = onEnd;
    }

    /** Nothing is written until {@code first} has succeeded. */
    public SweepRun start(SweepReport planned, CompletableFuture<?> first) {
        return own(planned, false, first);
    }

    /**
     * The process that runs the sweep acts on the change within a second. If none does, this process takes the sweep
     * over.
     */
    public CompletableFuture<Void> change(String id, SweepChange change) {
        return store.commandOf(id).thenCompose(found -> {
            Archive.Entry before =
                    found.orElseThrow(() -> new Refusal(Refusal.Code.NOT_FOUND, "No sweep " + id + " is under way."));
            Archive.Entry command = Archive.Entry.of(
                    before.at(), id, before.as(SweepChange.class).then(change));
            return store.putCommand(command).thenCompose(written -> adopt(command));
        });
    }

    CompletableFuture<Void> adoptOrphans() {
        return store.commands()
                .thenCompose(commands -> Futures.each(commands, this::adopt))
                .thenRun(() -> {});
    }

    private CompletableFuture<Void> adopt(Archive.Entry command) {
        return owned.contains(command.id())
                ? Futures.done()
                : StoredSweep.claim(store.registry(), command.id(), self)
                        .thenCompose(free -> !free
                                ? Futures.done()
                                : store.read(command)
                                        .thenComposeAsync(
                                                stored -> {
                                                    if (stored.isEmpty()
                                                            || stored.get().isOver()) {
                                                        return store.close(command);
                                                    }
                                                    if (!owned.contains(command.id())) {
                                                        own(stored.get(), true, Futures.done())
                                                                .change(command.as(SweepChange.class));
                                                    }
                                                    return Futures.done();
                                                },
                                                loop));
    }

    private SweepRun own(SweepReport from, boolean isListed, CompletableFuture<?> first) {
        StoredSweep run = new StoredSweep(
                new Sweep(from, repairer, store.registry(), trust, loop).givingWayTo(lull),
                store,
                self,
                loop,
                failures,
                isListed);
        owned.add(from.id());
        run.startAfter(first);
        loop.when(
                run.finished(),
                report -> {
                    owned.remove(from.id());
                    onEnd.accept(report);
                },
                takenOver -> owned.remove(from.id()));
        return run;
    }
}
