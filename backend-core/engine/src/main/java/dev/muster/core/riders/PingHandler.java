package dev.muster.core.riders;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.muster.core.erasure.Fences;
import dev.muster.core.events.AppEvent;
import dev.muster.core.events.EventType;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.text.Durations;
import dev.muster.core.text.Timestamps;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides what each ping does to its rider. */
@LoopConfined
public final class PingHandler {
    private static final int MAX_TRIES = 64;

    /** The rider after a ping, and whether the ping changed anything. */
    @SchemaName(value = "PingResult", alias = "PingsAnswer")
    public record PingResult(@JsonUnwrapped Rider rider, boolean accepted) {}

    /**
     * A ping that has been checked.
     *
     * @param at null if it has no time of its own
     * @param status null from a phone app, which cannot say
     */
    private record CheckedPing(
            UserId rider,
            @Nullable Position position,
            @Nullable Instant at,
            PingRequest.@Nullable Status status) {}

    private final Riders.Ports ports;
    private final List<PingQueue> queues;
    private final Fences fences;
    private final Clock clock;
    private final Loop loop;
    private final Telemetry telemetry;
    private final RiderSettings settings;

    PingHandler(
            Riders.Ports ports,
            List<PingQueue> queues,
            Fences fences,
            Clock clock,
            Loop loop,
            Telemetry telemetry,
            RiderSettings settings) {
        this.ports = ports;
        this.queues = queues;
        this.fences = fences;
        this.clock = clock;
        this.loop = loop;
        this.telemetry = telemetry;
        this.settings = settings;
    }

    public CompletableFuture<PingResult> ping(UserId rider, PingRequest request) {
        Instant at = request.timestamp() == null ? null : Timestamps.parse(request.timestamp(), "timestamp");
        return accept(new CheckedPing(rider, request.position(), checked(at), request.status()));
    }

    /** A phone app's fix counts as online, except that it cannot undo an explicit {@code offline}. */
    public CompletableFuture<PingResult> track(UserId rider, Position position, @Nullable Instant at) {
        return accept(new CheckedPing(rider, position, checked(at), null));
    }

    /** The live store forgets a rider a day after their last ping. */
    public CompletableFuture<Rider> read(UserId rider) {
        return ports.lanes()
                .of(rider)
                .read(rider)
                .thenCompose(live ->
                        live.isPresent() ? completedFuture(live) : ports.store().latest(rider))
                .thenApply(latest -> Rider.of(rider, latest.orElse(null), clock.now()));
    }

    private @Nullable Instant checked(@Nullable Instant at) {
        if (at != null && at.isBefore(clock.now().minus(settings.fixAge()))) {
            throw new Refusal(
                    Refusal.Code.LIMIT_EXCEEDED,
                    "timestamp is more than " + Durations.words(settings.fixAge()) + " ago (limits.fix-age).");
        }
        return at == null ? null : Collections.min(List.of(at, clock.now())).truncatedTo(ChronoUnit.MILLIS);
    }

    /**
     * A repeated ping also waits for a second copy: it may be the retry of a ping whose answer was lost before it had
     * one.
     */
    private CompletableFuture<PingResult> accept(CheckedPing report) {
        return fences.guard(List.of(report.rider()), () -> attempt(report, MAX_TRIES))
                .thenCompose(answer -> {
                    telemetry.count(answer.accepted() ? Count.PINGS : Count.PINGS_IGNORED);
                    if (answer.accepted()) {
                        ports.seen().accept(report.rider());
                    }
                    return queues.get(RiderLane.of(report.rider()))
                            .awaitSecondCopy()
                            .thenCompose(replicated -> replicated
                                    ? Futures.done()
                                    : checkKept(report.rider(), answer.rider().lastPingAt()))
                            .thenApply(secured -> answer);
                });
    }

    /** An empty queue may have been saved, or just lost. So check that one of the stores really has the ping. */
    private CompletableFuture<Void> checkKept(UserId rider, @Nullable Instant at) {
        Predicate<Optional<Ping>> hasIt = latest ->
                at == null || latest.filter(ping -> !ping.at().isBefore(at)).isPresent();
        return loop.on(ports.lanes()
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

    private CompletableFuture<PingResult> attempt(CheckedPing report, int tries) {
        return ports.lanes()
                .of(report.rider())
                .read(report.rider())
                .thenCompose(live -> (live.isPresent() ? completedFuture(live) : saved(report))
                        .thenComposeAsync(
                                known -> put(report, live.map(Ping::at).orElse(null), known.orElse(null), tries),
                                loop));
    }

    /** Stores the ping that follows {@code latest}, if the lane's ping is still the one of {@code liveAt}. */
    private CompletableFuture<PingResult> put(
            CheckedPing report, @Nullable Instant liveAt, @Nullable Ping latest, int tries) {
        Ping next = next(report, latest);
        if (next == null) {
            return completedFuture(new PingResult(Rider.of(report.rider(), latest, clock.now()), false));
        }
        return ports.lanes()
                .of(report.rider())
                .put(next, liveAt, settings.queue())
                .thenCompose(put -> switch (put) {
                    case STORED -> {
                        sendEvent(latest, next);
                        yield completedFuture(new PingResult(Rider.of(report.rider(), next, clock.now()), true));
                    }
                    case OVERTAKEN ->
                        tries > 1
                                ? attempt(report, tries - 1)
                                : failedFuture(new Unavailable("This rider's pings are coming too fast."));
                    case QUEUE_FULL -> {
                        telemetry.count(Count.PINGS_REFUSED);
                        yield failedFuture(
                                new Unavailable("Too many pings are waiting for the durable store (riders.queue)."));
                    }
                });
    }

    /**
     * Tells the receivers if a ping has changed its rider's status. The ping before may have lapsed with no event yet, so an
     * event that repeats that one gets its time, and with it its id. One that follows it is dated later, even for a late fix.
     */
    private void sendEvent(@Nullable Ping before, Ping next) {
        Instant now = clock.now();
        boolean wasOnline = before != null && before.isOnlineAt(now);
        Instant lapsed = before != null && before.online() && !wasOnline ? before.onlineUntil() : null;
        if (next.isOnlineAt(now) && !wasOnline) {
            Instant at = lapsed == null || next.at().isAfter(lapsed) ? next.at() : lapsed.plusMillis(1);
            ports.events()
                    .send(EventType.RIDER, () -> AppEvent.Rider.of(next.rider(), AppEvent.Rider.Status.ONLINE, at));
        } else if (!next.online() && before != null && before.online()) {
            ports.events()
                    .send(
                            EventType.RIDER,
                            () -> AppEvent.Rider.of(
                                    next.rider(),
                                    AppEvent.Rider.Status.OFFLINE,
                                    requireNonNullElse(lapsed, next.at())));
        }
    }

    /**
     * The rider's latest saved ping. A ping with its own status can go on without it. A phone app's cannot, because a
     * saved {@code offline} must keep the rider offline.
     */
    private CompletableFuture<Optional<Ping>> saved(CheckedPing report) {
        CompletableFuture<Optional<Ping>> saved = ports.store().latest(report.rider());
        return report.status() == null
                ? saved
                : telemetry.failures(BackgroundWork.RIDER_UPKEEP).orElse(saved, Optional.empty());
    }

    /** The ping to store. Null if this one changes nothing. */
    private @Nullable Ping next(CheckedPing report, @Nullable Ping latest) {
        Instant earliest = latest == null ? Instant.EPOCH : latest.at().plusMillis(1);
        Instant at = report.at() != null
                ? report.at()
                : Collections.max(List.of(earliest, clock.now().truncatedTo(ChronoUnit.MILLIS)));
        boolean heldOffline = report.status() == null && latest != null && !latest.online();
        if (at.isBefore(earliest) || heldOffline || fences.isErasedSince(report.rider(), at)) {
            return null;
        } else if (report.status() != PingRequest.Status.OFFLINE) {
            return Ping.online(report.rider(), at, requireNonNull(report.position()), settings);
        }
        IndexedPosition before = latest == null ? null : latest.location();
        return Ping.offline(
                report.rider(), at, report.position() == null ? before : IndexedPosition.at(report.position()));
    }
}
