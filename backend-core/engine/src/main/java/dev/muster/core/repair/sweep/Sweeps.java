package dev.muster.core.repair.sweep;

import dev.muster.core.archive.Archive;
import dev.muster.core.fleet.Certainty;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.Refusal;
import dev.muster.core.repair.Repairs;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Starts stored sweeps, steers them wherever they run, and takes over those whose owner has gone. It may be used from any thread. */
public final class Sweeps {
    private final SweepLog log;
    private final Repairs repairs;
    private final Certainty certainty;
    private final NodeId self;
    private final Loop loop;
    private final Consumer<SweepReport> onEnd;
    private final Set<String> owned = ConcurrentHashMap.newKeySet();

    /** {@code onEnd} is called on the loop for each run that ends here. */
    public Sweeps(
            SweepLog log, Repairs repairs, Certainty certainty, NodeId self, Loop loop, Consumer<SweepReport> onEnd) {
        this.log = log;
        this.repairs = repairs;
        this.certainty = certainty;
        this.self = self;
        this.loop = loop;
        this.onEnd = onEnd;
    }

    /** Nothing is written until {@code first} has gone well. */
    public SweepRun start(SweepReport planned, CompletableFuture<?> first) {
        return own(planned, false, first);
    }

    /** Its owner acts on the change within a second. If it has none, this process becomes it. */
    public CompletableFuture<Void> steer(String id, SweepChange change) {
        return log.wishOf(id).thenCompose(found -> {
            Archive.Entry before =
                    found.orElseThrow(() -> new Refusal(Refusal.Code.NOT_FOUND, "No sweep " + id + " is under way."));
            Archive.Entry wish = Archive.Entry.of(
                    before.at(), id, before.as(SweepChange.class).then(change));
            return log.wish(wish).thenCompose(wished -> adopt(wish));
        });
    }

    CompletableFuture<Void> adoptOrphans() {
        return log.wishes()
                .thenCompose(wishes -> Futures.each(wishes, this::adopt))
                .thenRun(() -> {});
    }

    private CompletableFuture<Void> adopt(Archive.Entry wish) {
        return owned.contains(wish.id())
                ? Futures.done()
                : OwnedSweep.claim(log.registry(), wish.id(), self)
                        .thenCompose(free -> !free
                                ? Futures.done()
                                : loop.on(log.read(wish)).thenCompose(stored -> {
                                    if (stored.isEmpty() || stored.get().isOver()) {
                                        return log.close(wish);
                                    }
                                    if (!owned.contains(wish.id())) {
                                        own(stored.get(), true, Futures.done()).change(wish.as(SweepChange.class));
                                    }
                                    return Futures.done();
                                }));
    }

    private SweepRun own(SweepReport from, boolean isListed, CompletableFuture<?> first) {
        OwnedSweep run =
                new OwnedSweep(new Sweep(from, repairs, log.registry(), certainty, loop), log, self, loop, isListed);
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
