package dev.muster.core.riders;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.DropReason;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.text.Durations;
import dev.muster.core.zones.Zones;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Stores each ping over the one that it was decided from, and answers once it has a second copy. {@link PingRules} decides. */
@LoopConfined
public final class PingHandler {
    private static final int MAX_TRIES = 64;

    /** The rider after a ping, and whether the ping changed anything. */
    @SchemaName(value = "PingResult", alias = "PingsAnswer")
    public record PingResult(@JsonUnwrapped Rider rider, boolean accepted) {}

    /** The rider's latest ping afterwards, and the reason if this one changed nothing. */
    record Outcome(@Nullable Ping latest, @Nullable DropReason dropped) {}

    private final RiderContext context;
    private final Riders.Ports ports;
    private final List<PingQueue> queues;
    private final List<LateFixes> lateFixes;
    private final CrossingRelay relay;
    private final PingRules rules;
    private final RiderAnnouncer announcer;

    PingHandler(RiderContext context, List<PingQueue> queues, List<LateFixes> lateFixes, CrossingRelay relay) {
        this.context = context;
        this.queues = queues;
        this.lateFixes = lateFixes;
        this.relay = relay;
        ports = context.ports();
        rules = new PingRules(context.settings());
        announcer = new RiderAnnouncer(context);
    }

    public CompletableFuture<PingResult> ping(UserId rider, PingRequest request) {
        CheckedPing report = CheckedPing.of(rider, request);
        Duration fixAge = context.settings().fixAge();
        if (report.isOlderThan(context.now().minus(fixAge))) {
            throw new Refusal(
                    Refusal.Code.LIMIT_EXCEEDED,
                    "timestamp is more than " + Durations.words(fixAge) + " ago (limits.fix-age).");
        } else if (request.status() == RiderStatus.BUSY) {
            context.requireUpgrade("A rider can be busy");
        }
        return secure(rider, store(report))
                .thenApply(outcome ->
                        new PingResult(Rider.of(rider, outcome.latest(), context.now()), outcome.dropped() == null));
    }

    /** Stores a ping without waiting for its second copy. */
    CompletableFuture<Outcome> store(CheckedPing report) {
        return context.fences()
                .guard(List.of(report.rider()), () -> attempt(report, MAX_TRIES))
                .thenApply(outcome -> {
                    context.telemetry().count(outcome.dropped() == null ? Count.PINGS : Count.PINGS_IGNORED);
                    if (outcome.dropped() == null) {
                        ports.seen().accept(report.rider());
                    }
                    return outcome;
                });
    }

    /**
     * Waits until what has been stored of a rider has a second copy. A repeated ping waits too: it may be the retry of a ping
     * whose answer was lost before it had one.
     */
    CompletableFuture<Outcome> secure(UserId rider, CompletableFuture<Outcome> stored) {
        return stored.thenCompose(outcome -> queues.get(RiderLane.of(rider))
                .awaitSecondCopy()
                .thenCompose(replicated -> replicated || outcome.latest() == null
                        ? Futures.done()
                        : checkKept(rider, outcome.latest().at()))
                .thenApply(secured -> outcome));
    }

    /** An empty queue may have been saved, or just lost. So check that one of the stores really has the ping. */
    private CompletableFuture<Void> checkKept(UserId rider, Instant at) {
        Predicate<Optional<Ping>> hasIt =
                latest -> latest.filter(ping -> !ping.at().isBefore(at)).isPresent();
        return context.loop()
                .on(ports.lanes()
                        .of(rider)
                        .read(rider)
                        .thenCompose(live -> hasIt.test(live)
                                ? completedFuture(live)
                                : ports.store().latest(rider)))
                .thenAccept(latest -> {
                    if (!hasIt.test(latest)) {
                        throw new Unavailable("The live store lost this ping before it was saved. Send it again.");
                    }
                });
    }

    private CompletableFuture<Outcome> attempt(CheckedPing report, int tries) {
        return ports.lanes()
                .of(report.rider())
                .read(report.rider())
                .thenCompose(live -> (live.isPresent() ? completedFuture(live) : saved(report))
                        .thenComposeAsync(
                                known -> apply(report, live.map(Ping::at).orElse(null), known.orElse(null)),
                                context.loop()))
                .thenCompose(outcome -> outcome.isPresent()
                        ? completedFuture(outcome.get())
                        : tries > 1
                                ? attempt(report, tries - 1)
                                : failedFuture(new Unavailable("This rider's pings are coming too fast.")));
    }

    /**
     * The rider's latest saved ping. A ping with its own status can go on without it. A phone app's cannot, because a
     * saved {@code offline} must keep the rider offline.
     */
    private CompletableFuture<Optional<Ping>> saved(CheckedPing report) {
        CompletableFuture<Optional<Ping>> saved = ports.store().latest(report.rider());
        return report.isFromAPhoneApp()
                ? saved
                : context.telemetry().failures(BackgroundWork.RIDER_UPKEEP).orElse(saved, Optional.empty());
    }

    /** Empty if the lane's ping is no longer the one of {@code liveAt}. */
    private CompletableFuture<Optional<Outcome>> apply(
            CheckedPing report, @Nullable Instant liveAt, @Nullable Ping latest) {
        PingRules.Decision decision = rules.decide(report, latest, context.now());
        if (decision instanceof PingRules.Late late) {
            return late.moved() == null
                    ? saveLate(late.ping(), latest)
                    : put(late.moved(), liveAt, latest)
                            .thenCompose(moved -> moved.isEmpty()
                                    ? completedFuture(Optional.empty())
                                    : saveLate(late.ping(), moved.get()));
        }
        if (!(decision instanceof PingRules.Next next)) {
            return dropped(latest, ((PingRules.Drop) decision).reason());
        } else if (context.fences().isErasedSince(report.rider(), next.ping().at())) {
            return dropped(latest, DropReason.ERASED);
        } else if (next.ping().online() && next.ping().location() == null && !context.isUpgraded()) {
            return dropped(latest, DropReason.NO_POSITION);
        }
        return put(next.ping(), liveAt, latest).thenApply(stored -> {
            context.telemetry().count(Count.POSITIONS_IGNORED, stored.isPresent() && next.keptPosition() ? 1 : 0);
            return stored.map(ping -> new Outcome(ping, null));
        });
    }

    private CompletableFuture<Optional<Outcome>> saveLate(Ping late, @Nullable Ping latest) {
        return context.loop()
                .call(() -> lateFixes.get(RiderLane.of(late.rider())).add(late))
                .thenApply(dropped -> {
                    context.telemetry().count(Count.PINGS_LATE, dropped.isEmpty() ? 1 : 0);
                    return Optional.of(new Outcome(latest, dropped.orElse(null)));
                });
    }

    private static CompletableFuture<Optional<Outcome>> dropped(@Nullable Ping latest, DropReason reason) {
        return completedFuture(Optional.of(new Outcome(latest, reason)));
    }

    /** Finds the zones that the rider is in after a ping, and stores it. Empty if it was overtaken. */
    private CompletableFuture<Optional<Ping>> put(Ping next, @Nullable Instant liveAt, @Nullable Ping latest) {
        Zones zones = ports.zones();
        return zones.stillExisting(latest == null ? List.of() : latest.zones()).thenCompose(before -> {
            List<ZoneName> after = next.location() == null
                    ? before
                    : zones.index()
                            .after(
                                    before,
                                    next.location().position(),
                                    zones.settings().marginMeters(),
                                    requireNonNullElse(next.accuracy(), 0.0));
            return put(next.inZones(after), before, liveAt, latest);
        });
    }

    private CompletableFuture<Optional<Ping>> put(
            Ping next, List<ZoneName> before, @Nullable Instant liveAt, @Nullable Ping latest) {
        Crossings crossings = before.equals(next.zones()) || !relay.isWanted() ? null : Crossings.between(before, next);
        return context.loop()
                .on(ports.lanes()
                        .of(next.rider())
                        .put(next, liveAt, context.settings().queue(), crossings))
                .thenCompose(put -> switch (put) {
                    case STORED, STORED_WITHOUT_CROSSINGS -> {
                        announcer.announce(latest, next);
                        yield (crossings == null ? Futures.done() : relay.stored(crossings, put))
                                .thenApply(kept -> Optional.of(next));
                    }
                    case OVERTAKEN -> completedFuture(Optional.<Ping>empty());
                    case QUEUE_FULL -> {
                        context.telemetry().count(Count.PINGS_REFUSED);
                        yield CompletableFuture.<Optional<Ping>>failedFuture(PingQueue.full());
                    }
                });
    }
}
