package dev.muster.core.sim.week;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.State;
import dev.muster.core.presence.DeviceLease;
import dev.muster.core.presence.LeaseOwner;
import dev.muster.core.report.Rollup;
import dev.muster.core.store.memory.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Three nodes, from their start to their stop, and the devices that connect to them. One of the nodes crashes on the way.
 * The sessions, last seen, events and roll-ups are those that the nodes write.
 */
final class PastFleet {
    private static final List<String> NAMES = List.of("simulated-1", "simulated-2", "simulated-3");
    private static final Duration BETWEEN_PAUSES = ofHours(1);
    private static final Duration ARRIVING = ofMinutes(1);
    private static final int RECONNECT_WITHIN_MILLIS = 4_000;

    /** Charts of up to this long are drawn from short steps. */
    private static final Duration IN_SHORT_STEPS = ofHours(2);

    /**
     * The time for which it runs.
     *
     * @param isLatest whether the live nodes take over at its end
     */
    record Stretch(Instant from, Instant crash, Instant to, boolean isLatest) {}

    private final Stretch stretch;
    private final PastStores stores;
    private final Duration sessionsKept;
    private final SimulatedTime time;
    private final MemoryStore live;
    private final List<PastNode> nodes = new ArrayList<>();

    /** Each with what takes it off its node's count. */
    private final Map<Device, Runnable> connected = new LinkedHashMap<>();

    private final RandomGenerator random = new SplittableRandom(1);

    PastFleet(Stretch stretch, PastStores stores, Duration sessionsKept) {
        this.stretch = stretch;
        this.stores = stores;
        this.sessionsKept = sessionsKept;
        time = new SimulatedTime(stretch.from());
        live = new MemoryStore(time);
    }

    /** Blocks until the nodes have stopped and all is stored. */
    void run(List<Routine> routines, List<Visit> otherVisits, Pacer pacer) {
        NAMES.forEach(this::startNode);
        otherVisits.forEach(this::plan);
        LocalDate first = LocalDate.ofInstant(stretch.from(), ZoneOffset.UTC).minusDays(2);
        first.datesUntil(LocalDate.ofInstant(stretch.to(), ZoneOffset.UTC).plusDays(2))
                .forEach(date -> time.at(
                        // Before that day has begun anywhere on Earth.
                        date.atStartOfDay(ZoneOffset.UTC).minusHours(12).toInstant(),
                        () -> routines.forEach(routine -> routine.on(date).forEach(this::plan))));
        time.at(stretch.crash(), this::crash);
        rollUpAfter(stretch.from());
        while (time.now().isBefore(stretch.to())) {
            time.passUntil(Collections.min(List.of(time.now().plus(BETWEEN_PAUSES), stretch.to())));
            pacer.pause();
        }
        for (PastNode node : nodes) {
            CompletableFuture<Void> stopped = node.stop();
            while (!stopped.isDone()) {
                time.passUntil(time.now().plusMillis(1));
                pacer.pause();
            }
            Futures.join(stopped);
        }
        if (stretch.isLatest()) {
            // The live nodes write the rest of this step, and a chart would add their connections to these.
            time.passUntil(time.now().plus(Rollup.STEP));
            nodes.forEach(PastNode::rollUp);
        }
        pacer.pause();
    }

    private void startNode(String name) {
        nodes.add(new PastNode(name, time, live, stores, sessionsKept, stretch.isLatest()));
    }

    private void plan(Visit visit) {
        Instant from = visit.from().isAfter(stretch.from().plus(ARRIVING))
                ? visit.from()
                : stretch.from().plusMillis(random.nextLong(1_000, ARRIVING.toMillis()));
        if (from.isBefore(visit.to()) && from.isBefore(stretch.to())) {
            Device device = new Device(visit);
            time.at(from, device::connect);
            if (visit.to().isBefore(stretch.to())) {
                time.at(visit.to(), device::leave);
            }
        }
    }

    private void crash() {
        PastNode victim = nodes.remove(1);
        victim.kill();
        for (Device device : List.copyOf(connected.keySet())) {
            if (victim.equals(device.node)) {
                device.forgetLease();
                time.at(time.now().plusMillis(random.nextInt(RECONNECT_WITHIN_MILLIS)), device::connect);
            }
        }
        time.at(time.now().plus(PastNode.FLEET_LEASE.multipliedBy(2)), () -> startNode(NAMES.get(1)));
    }

    private void rollUpAfter(Instant last) {
        boolean recent = stretch.isLatest()
                && last.isAfter(stretch.to().minus(IN_SHORT_STEPS).minus(Rollup.LONG_STEP));
        Duration step = recent ? Rollup.STEP : Rollup.LONG_STEP;
        Instant next = Rollup.startOf(last, step).plus(step);
        if (!next.isAfter(stretch.to())) {
            time.at(next, () -> {
                nodes.forEach(PastNode::rollUp);
                rollUpAfter(next);
            });
        }
    }

    /** A device during one visit. It answers its node's pings. */
    private final class Device implements LeaseOwner {
        final Visit visit;

        @Nullable
        PastNode node;

        @Nullable
        DeviceLease lease;

        Device(Visit visit) {
            this.visit = visit;
        }

        void connect() {
            if (time.now().isBefore(visit.to())) {
                node = nodes.get(random.nextInt(nodes.size()));
                connected.put(this, node.countConnection(visit.client()));
                Futures.when(
                        node.presence().takeLease(visit.user(), visit.device(), visit.client(), State.ONLINE, this),
                        taken -> lease = taken,
                        Futures::logUnexpected);
            }
        }

        void leave() {
            if (lease != null) {
                lease.heartbeat();
                switch (visit.ending()) {
                    case GOODBYE -> lease.closed();
                    case BROKEN_SOCKET -> lease.broken();
                    case SILENCE -> {}
                }
            }
            forgetLease();
        }

        void forgetLease() {
            lease = null;
            Optional.ofNullable(connected.remove(this)).ifPresent(Runnable::run);
        }

        @Override
        public void ping() {
            if (lease != null) {
                lease.heartbeat();
            }
        }

        @Override
        public void end(End why) {
            forgetLease();
        }

        @Override
        public void checkToken() {
            // It has none.
        }
    }
}
