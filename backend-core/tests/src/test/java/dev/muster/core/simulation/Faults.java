package dev.muster.core.simulation;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Starts a scenario's nodes, injects faults at random, and records each fault for the referees. */
final class Faults {
    private static final List<String> NODES = List.of("one", "two", "three");
    private static final Duration MAX_SKEW = ofMinutes(10);

    /**
     * One fault and how long it lasted. {@code host} is the affected node, or null for a fault of a store or the
     * network.
     */
    record Occurrence(Fault fault, Instant from, Instant to, World.Host host) {
        @Override
        public String toString() {
            return fault + (host == null ? "" : " of " + host.id()) + " from " + from + " to " + to;
        }
    }

    final List<Occurrence> occurrences = new ArrayList<>();

    private final World world;
    private final List<Fault> kinds;
    private final Consumer<World.Host> onKill;
    private final Map<String, World.Host> hosts = new TreeMap<>();
    private final Set<NodeId> draining = new HashSet<>();
    /**
     * The node that is never killed or drained, or "" if there is none. Only a node that saw a loss of data knows to
     * clean up after it, so one must survive in runs that lose data.
     */
    private final String survivor;

    private boolean stopped;

    Faults(World world, List<Fault> kinds, Consumer<World.Host> onEnd) {
        this.world = world;
        this.kinds = kinds;
        this.onKill = onEnd;
        survivor = Collections.disjoint(kinds, Fault.DATA_LOSS) ? "" : NODES.get(0);
        NODES.forEach(this::boot);
    }

    List<World.Host> hosts() {
        return List.copyOf(hosts.values());
    }

    void begin() {
        world.time.after(world.upTo(ofSeconds(10)), () -> {
            if (!stopped && !kinds.isEmpty()) {
                inject(world.anyOf(kinds));
                begin();
            }
        });
    }

    /** Stops injecting faults, and lets time pass until the last one has ended. */
    void heal() {
        stopped = true;
        occurrences.stream()
                .map(Occurrence::to)
                .max(Comparator.naturalOrder())
                .filter(world.time.now()::isBefore)
                .ifPresent(end -> world.pass(Duration.between(world.time.now(), end)));
    }

    /** Returns whether any of these faults was active at any moment since the given time. */
    boolean anySince(Instant time, Set<Fault> faults) {
        return occurrences.stream()
                .anyMatch(occurrence ->
                        faults.contains(occurrence.fault()) && !occurrence.to().isBefore(time));
    }

    /** Compares nodes by name, so that a node that has just been restarted does not count as unharmed. */
    boolean isAnyNodeUnharmedSince(Instant time) {
        return NODES.stream()
                .anyMatch(name -> occurrences.stream()
                        .noneMatch(occurrence -> occurrence.host() != null
                                && occurrence.host().id().name().equals(name)
                                && !occurrence.to().isBefore(time)));
    }

    /** Returns the faults of one node that had not ended before the given time. */
    Stream<Occurrence> of(World.Host host, Instant since) {
        return occurrences.stream()
                .filter(occurrence ->
                        host.equals(occurrence.host()) && !occurrence.to().isBefore(since));
    }

    private void inject(Fault fault) {
        NetworkConditions conditions = world.conditions;
        World.Host host = world.anyOf(hosts());
        boolean healthy = host.process().isRunning() && !draining.contains(host.id());
        boolean mayEnd = healthy && !host.id().name().equals(survivor);
        switch (fault) {
            case CRASH -> {
                if (mayEnd) {
                    kill(host, recordOccurrence(fault, ofSeconds(10), host));
                }
            }
            case PAUSE -> {
                if (healthy) {
                    host.process().freeze(recordOccurrence(fault, Scenario.LEASE.multipliedBy(2), host));
                }
            }
            case DRAIN -> {
                if (mayEnd) {
                    drain(host);
                }
            }
            case BAD_COMMANDS ->
                during(fault, ofSeconds(10), on -> {
                    conditions.commandsLost = randomRate(on, 0.2);
                    conditions.commandsLate = randomRate(on, 0.05);
                    conditions.commandsRepeated = randomRate(on, 0.3);
                    conditions.answersLost = randomRate(on, 0.2);
                });
            case BAD_MESSAGES ->
                during(fault, ofSeconds(15), on -> {
                    conditions.messagesLost = randomRate(on, 1);
                    conditions.messagesLate = randomRate(on, 0.5);
                    conditions.messagesRepeated = randomRate(on, 0.5);
                });
            case OUTAGE -> during(fault, Scenario.LEASE.multipliedBy(2), on -> conditions.liveStoreDown = on);
            case DURABLE_SLOW -> during(fault, ofSeconds(5), on -> conditions.durableStoreSlow = on);
            case DURABLE_DOWN -> during(fault, ofSeconds(20), on -> conditions.durableStoreDown = on);
            case ROLLBACK -> loseWrites(fault, List.of(world.anyOf(world.shards)), world.upTo(ofSeconds(5)));
            case EMPTIED ->
                loseWrites(fault, world.chance(0.5) ? world.shards : List.of(world.anyOf(world.shards)), ofDays(1));
        }
    }

    private void boot(String name) {
        Duration skew = world.between(MAX_SKEW.negated(), MAX_SKEW);
        hosts.put(
                name,
                world.boot(name, skew, failed -> kill(failed, recordOccurrence(Fault.CRASH, ofSeconds(1), failed))));
    }

    private void kill(World.Host host, Duration downFor) {
        if (!host.process().isDead()) {
            host.process().kill();
            onKill.accept(host);
            world.time.after(downFor, () -> boot(host.id().name()));
        }
    }

    /** Acts like SIGTERM: the node drains and leaves the fleet, and is killed if that takes too long. */
    private void drain(World.Host host) {
        Duration timeout = ofSeconds(5);
        Instant now = world.time.now();
        draining.add(host.id());
        occurrences.add(new Occurrence(Fault.DRAIN, now, now.plus(timeout), host));
        Runnable exit = () -> kill(host, Duration.ZERO);
        world.time.after(timeout, exit);
        Futures.when(
                host.engine().drain().thenCompose(drained -> host.engine().stop()),
                stopped -> exit.run(),
                failure -> exit.run());
    }

    private void during(Fault fault, Duration atMost, Consumer<Boolean> set) {
        if (!anySince(world.time.now(), Set.of(fault))) {
            set.accept(true);
            world.time.after(recordOccurrence(fault, atMost, null), () -> set.accept(false));
        }
    }

    private void loseWrites(Fault fault, List<Shard> shards, Duration span) {
        occurrences.add(new Occurrence(fault, world.time.now(), world.time.now(), null));
        shards.forEach(shard -> shard.rollBack(span));
        world.storeListener.applied("lose");
    }

    /** Records a fault that starts now and lasts for a random time, and returns that time. */
    private Duration recordOccurrence(Fault fault, Duration atMost, World.Host host) {
        Duration length = world.upTo(atMost);
        occurrences.add(new Occurrence(fault, world.time.now(), world.time.now().plus(length), host));
        return length;
    }

    private double randomRate(boolean on, double atMost) {
        return on && world.chance(0.7) ? world.random.nextDouble(atMost) : 0;
    }
}
