package dev.muster.core.riders;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.bus.Topic;
import dev.muster.core.fleet.Capability;
import dev.muster.core.fleet.MemberList;
import dev.muster.core.fleet.Membership;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.NodeId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Takes crossings from the lanes to the receivers of events. The step that stores a ping also queues its crossings, and they
 * stay in the lane until every receiver has taken them. The lanes are divided among the nodes that have a receiver, and each is sent
 * from its oldest entry. So a node that dies, or two that both think a lane theirs, can repeat an event but never lose or reorder one.
 */
@LoopConfined
final class CrossingRelay {
    /** The node that queues a crossing tells its sender at once. This is for when that is lost, or the lane has changed hands. */
    private static final Duration EVERY = ofSeconds(3);

    private static final Duration STOPS_WITHIN = ofSeconds(1);
    private static final int BATCH = 500;

    /** Tells a node that one of its lanes has crossings. */
    record Queued(int lane) {}

    private final Riders.Ports ports;
    private final Membership membership;
    private final Loop loop;
    private final Telemetry telemetry;
    private final FailureCounter failures;
    private final List<SingleFlight<Void>> rounds;
    private Loop.Timer timer = Loop.Timer.NONE;

    /** Completes when what an earlier process left in the journal has been sent. */
    private CompletableFuture<Void> journalSent = Futures.done();

    CrossingRelay(RiderContext context) {
        ports = context.ports();
        membership = context.membership();
        loop = context.loop();
        telemetry = context.telemetry();
        failures = telemetry.failures(BackgroundWork.EVENT_UPKEEP);
        rounds = ports.lanes().all().stream()
                .map(lane -> new SingleFlight<>(loop, () -> journalSent.thenCompose(sent -> send(lane)), failures))
                .toList();
    }

    CompletableFuture<Void> start() {
        if (ports.crossings() == null) {
            return Futures.done();
        }
        timer = loop.every(EVERY, () -> ownLanes().forEach(SingleFlight::requestIfIdle));
        failures.watch(ports.bus().subscribe(inboxOf(membership.self()), queued -> sendIfOwn(queued.lane())));
        return ports.journal() == null
                ? Futures.done()
                : loop.on(ports.journal().read())
                        .thenAccept(left -> journalSent =
                                failures.tolerate(Futures.inBatches(Futures.batches(left, BATCH), 1, this::deliver)));
    }

    /** Gives what is on its way a moment to be taken, so that the next node need not repeat it. */
    CompletableFuture<Void> stop() {
        timer.cancel();
        return loop.doneOrAfter(
                failures.tolerate(
                        Futures.every(ownLanes().stream().map(SingleFlight::run).toList())),
                STOPS_WITHIN);
    }

    /** Whether some node would send a crossing. If none would, none is queued. */
    boolean isWanted() {
        return ports.crossings() != null || membership.memberList().anyListedHas(Capability.ZONE_EVENTS);
    }

    /** Call it as soon as a lane has stored the ping that made these. */
    CompletableFuture<Void> stored(Crossings crossings, RiderLane.PingWrite write) {
        if (write == RiderLane.PingWrite.STORED_WITHOUT_CROSSINGS) {
            telemetry.count(Count.EVENTS_DROPPED, crossings.events().count());
            return Futures.done();
        }
        CompletableFuture<Void> kept = ports.journal() == null
                ? Futures.done()
                : failures.tolerate(ports.journal().add(crossings));
        int lane = RiderLane.of(crossings.rider());
        senderOf(lane).ifPresent(sender -> {
            if (sender.equals(membership.self())) {
                sendIfOwn(lane);
            } else {
                failures.watch(ports.bus().publish(inboxOf(sender), new Queued(lane)));
            }
        });
        return kept;
    }

    private static Topic<Queued> inboxOf(NodeId node) {
        return Topic.inbox(node, "crossings", Queued.class);
    }

    private void sendIfOwn(int lane) {
        if (isOwn(lane)) {
            rounds.get(lane).request();
        }
    }

    private List<SingleFlight<Void>> ownLanes() {
        return IntStream.range(0, RiderLane.COUNT)
                .filter(this::isOwn)
                .mapToObj(rounds::get)
                .toList();
    }

    private boolean isOwn(int lane) {
        return senderOf(lane).filter(membership.self()::equals).isPresent();
    }

    /** Only the first few of a large fleet have a lane. */
    private Optional<NodeId> senderOf(int lane) {
        MemberList fleet = membership.memberList();
        List<NodeId> senders = fleet.living().stream()
                .filter(node -> fleet.has(node, Capability.ZONE_EVENTS))
                .limit(RiderLane.COUNT)
                .toList();
        return senders.isEmpty() ? Optional.empty() : Optional.of(senders.get(lane % senders.size()));
    }

    private CompletableFuture<Void> send(RiderLane lane) {
        return loop.on(lane.crossings(BATCH))
                .thenCompose(batch -> batch.isEmpty()
                        ? Futures.done()
                        : deliver(batch)
                                .thenCompose(taken -> loop.on(lane.removeCrossings(batch)))
                                .thenCompose(removed -> batch.size() == BATCH
                                                && isOwn(RiderLane.of(
                                                        batch.get(0).rider()))
                                        ? send(lane)
                                        : Futures.done()));
    }

    private CompletableFuture<Void> deliver(List<Crossings> batch) {
        return loop.on(requireNonNull(ports.crossings())
                .deliver(batch.stream().flatMap(Crossings::events).toList())
                .thenCompose(taken -> ports.journal() == null
                        ? Futures.done()
                        : failures.tolerate(ports.journal().remove(batch))));
    }
}
