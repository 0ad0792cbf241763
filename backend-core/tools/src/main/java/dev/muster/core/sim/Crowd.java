package dev.muster.core.sim;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.auth.TokenSigner;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A population's devices, which connect and disconnect as real ones do. They speak the protocol over any {@link
 * ClientSocket}.
 */
public final class Crowd implements AutoCloseable {
    static final Duration RECONNECT_WITHIN = ofSeconds(4);

    private static final double WITH_A_LAPTOP = 0.2;
    private static final double ONLINE_AT_FIRST = 0.8;
    private static final int ARRIVAL_BATCHES_PER_SECOND = 20;
    private static final Duration BETWEEN_BATCHES = ofSeconds(1).dividedBy(ARRIVAL_BATCHES_PER_SECOND);
    private static final int MAX_ARRIVING = 50;

    /** A device that no node will take, as when its shard is down, holds up the others for this long. */
    private static final long AWAITED_NANOS = ofSeconds(5).toNanos();

    /**
     * What the devices have done so far.
     *
     * @param lastProblem the message of the latest error frame or unexpected close; null if there has been none
     */
    public record Figures(
            long connected,
            long welcomes,
            long sent,
            long pushes,
            long problems,
            @Nullable String lastProblem) {}

    private final Loop loop;
    private final List<SimulatedDevice> devices = new ArrayList<>();
    private final Map<UserId, List<ThreadId>> threads = new HashMap<>();

    /** When each device that has yet to settle dialled. */
    private final Map<SimulatedDevice, Long> arriving = new HashMap<>();

    private final CompletableFuture<Void> arrived = new CompletableFuture<>();
    private final RandomGenerator random;
    private final Map<UserId, List<SimulatedDevice>> byUser = new HashMap<>();
    private final CrowdCounters counters = new CrowdCounters(byUser);
    private final ScriptedClient.Network network;

    Crowd(
            Population population,
            Mobility mobility,
            Duration reconnectWithin,
            List<ClientSocket.Dialer> nodes,
            TokenSigner signer,
            Loop loop) {
        this.loop = loop;
        random = new SplittableRandom(population.seed());
        network = new ScriptedClient.Network(
                listener -> nodes.get(random.nextInt(nodes.size())).dial(listener), signer, loop);
        SimulatedDevice.Context context = new SimulatedDevice.Context(
                network.anyNode(),
                signer,
                user -> threads.getOrDefault(user, List.of()),
                reconnectWithin,
                counters,
                loop,
                random);
        for (Population.Person person : population.people()) {
            add(person, new SimulatedDevice(context, person, "phone", mobility.of(person, random)));
            if (random.nextDouble() < WITH_A_LAPTOP) {
                add(person, new SimulatedDevice(context, person, "laptop", null));
            }
        }
        Collections.shuffle(devices, new Random(population.seed()));
    }

    /** Returns roughly the most sockets that this many users hold at once. */
    static long socketsFor(int users) {
        return Math.round(users * (1 + WITH_A_LAPTOP));
    }

    /** Connects most of the devices, at up to this rate. The rest start offline, and connect later. */
    void arrive(int perSecond) {
        arrive(perSecond, BETWEEN_BATCHES);
    }

    /** As {@link #arrive(int)}, with a pause after the first few. */
    void arrive(int perSecond, Duration pause) {
        loop.execute(() -> arrive(0, Math.max(1, perSecond / ARRIVAL_BATCHES_PER_SECOND), pause));
    }

    /** Completes when the last of the first devices has dialled. */
    CompletableFuture<Void> arrived() {
        return arrived;
    }

    CrowdFaults faults() {
        return new CrowdFaults(devices, loop);
    }

    CrowdCounters counters() {
        return counters;
    }

    /** Returns what further clients need to join it. */
    ScriptedClient.Network network() {
        return network;
    }

    CompletableFuture<Figures> figures() {
        return loop.call(() -> completedFuture(counters.figures(
                devices.stream().filter(SimulatedDevice::isWelcomed).count())));
    }

    /** Closes every device's connection cleanly. Blocks until each close has started. */
    @Override
    public void close() {
        Futures.join(loop.call(() -> {
            devices.forEach(SimulatedDevice::stop);
            return Futures.done();
        }));
    }

    /**
     * Only so many devices await their first answers at once, so that a busy machine slows the arrivals instead of refusing them.
     */
    private void arrive(int from, int batch, Duration untilNext) {
        long now = loop.clock().nanos();
        arriving.entrySet()
                .removeIf(dialled -> dialled.getKey().isSettled() || now - dialled.getValue() > AWAITED_NANOS);
        int to = Math.min(from + Math.min(batch, MAX_ARRIVING - arriving.size()), devices.size());
        for (SimulatedDevice device : devices.subList(from, to)) {
            if (random.nextDouble() < ONLINE_AT_FIRST) {
                device.connect();
                arriving.put(device, now);
            } else {
                device.stayOfflineForAWhile();
            }
        }
        if (to < devices.size()) {
            loop.schedule(untilNext, () -> arrive(to, batch, BETWEEN_BATCHES));
        } else {
            arrived.complete(null);
        }
    }

    private void add(Population.Person person, SimulatedDevice device) {
        devices.add(device);
        byUser.computeIfAbsent(person.id(), first -> new ArrayList<>(2)).add(device);
    }

    /** Lets the members send messages to a thread. Call it on the loop. */
    void addThread(List<UserId> members, ThreadId thread) {
        members.forEach(member ->
                threads.computeIfAbsent(member, none -> new ArrayList<>(1)).add(thread));
    }
}
