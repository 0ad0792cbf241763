package dev.muster.core.gateway;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.fleet.DrainProgress;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Cause;
import dev.muster.core.model.State;
import dev.muster.core.presence.AccountSnapshot;
import dev.muster.core.presence.DeviceEvent;
import dev.muster.core.presence.DeviceLease;
import dev.muster.core.presence.LeaseStore;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Closes a worker's connections in paced batches while their leases live on, and then follows each device in the store
 * until it is back on another node or its lease has run out.
 */
@LoopConfined
final class Drain {
    private static final int BATCHES_PER_SECOND = 10;
    private static final Duration LOOK_EVERY = ofMillis(500);
    private static final int LOOKED_AT_ONCE = 1_000;
    /**
     * The store's lease and the node's own timer end a round trip apart. A user who is offline within this margin is
     * not counted as a false offline.
     */
    private static final Duration LEASE_MARGIN = ofMillis(250);

    private final Set<Connection> open;
    private final LeaseStore leases;
    private final Loop loop;
    private final FailureCounter failures;
    private final Deque<DeviceLease> waiting = new ArrayDeque<>();
    private final CompletableFuture<Void> emptied;
    private long lookingAt;
    private long backElsewhere;
    private long neverReturned;
    private long falseOfflines;

    /** {@code open} is the gateway's own set, which shrinks as connections close. */
    Drain(Set<Connection> open, LeaseStore leases, Loop loop, Telemetry telemetry, int perSecond, int workers) {
        failures = telemetry.failures(BackgroundWork.DRAIN);
        this.open = open;
        this.leases = leases;
        this.loop = loop;
        int batch = Math.max(1, perSecond / BATCHES_PER_SECOND / workers);
        Duration gap = ofSeconds((long) batch * workers).dividedBy(perSecond);
        List<List<Connection>> batches = Futures.batches(List.copyOf(open), batch);
        emptied = Futures.each(
                        IntStream.range(0, batches.size()).boxed().toList(),
                        number -> loop.after(gap.multipliedBy(number))
                                .thenCompose(due -> Futures.each(
                                        batches.get(number),
                                        connection ->
                                                connection.drain().thenAccept(lease -> lease.ifPresent(waiting::add)))))
                .thenRun(() -> {});
        loop.schedule(LOOK_EVERY, this::look);
    }

    CompletableFuture<Void> emptied() {
        return emptied;
    }

    DrainProgress progress() {
        return new DrainProgress(open.size(), waiting.size() + lookingAt, backElsewhere, neverReturned, falseOfflines);
    }

    private void look() {
        List<DeviceLease> batch = Stream.generate(waiting::poll)
                .limit(Math.min(LOOKED_AT_ONCE, waiting.size()))
                .toList();
        lookingAt = batch.size();
        loop.when(
                Futures.each(batch, this::lookAt),
                looked -> {
                    if (!emptied.isDone() || !waiting.isEmpty()) {
                        loop.schedule(LOOK_EVERY, this::look);
                    }
                },
                Futures::logUnexpected);
    }

    private CompletableFuture<Void> lookAt(DeviceLease lease) {
        CompletableFuture<AccountSnapshot> read =
                leases.inspect(lease.claim().user(), Set.of(lease.claim().device()));
        return failures.orEmpty(read)
                .thenAcceptAsync(
                        account -> {
                            if (account.isEmpty() || isStillWaiting(lease, account.get())) {
                                waiting.add(lease);
                            }
                            lookingAt--;
                        },
                        loop);
    }

    private boolean isStillWaiting(DeviceLease deviceLease, AccountSnapshot account) {
        LeaseStore.Claim claim = deviceLease.claim();
        List<Cause> since = account.events().stream()
                .filter(event -> event.device().equals(claim.device()))
                .map(DeviceEvent::cause)
                .takeWhile(cause -> cause != Cause.DRAINED)
                .toList();
        Optional<AccountSnapshot.Device> device =
                account.device(claim.device()).filter(AccountSnapshot.Device::hasLease);
        if (since.contains(Cause.CONNECTED)
                || device.map(AccountSnapshot.Device::route)
                        .filter(route -> !route.equals(claim.route()))
                        .isPresent()) {
            backElsewhere++;
        } else if (device.isPresent()) {
            return true;
        } else if (deviceLease.left().compareTo(LEASE_MARGIN) > 0 && account.recomputed() == State.OFFLINE) {
            falseOfflines++;
        } else {
            neverReturned++;
        }
        return false;
    }
}
