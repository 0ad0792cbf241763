package dev.muster.core.simulation;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Starts a scenario's nodes, and injects faults at random. */
final class Faults {
    private static final List<String> NODES = List.of("one", "two", "three");
    private static final Duration MAX_SKEW = ofMinutes(10);

    final FaultLog log;

    private final World world;
    private final List<Fault> kinds;
    private final Consumer<World.Host> onKill;
    private final BiConsumer<World.Host, SimulatedShard> flood;
    private final Map<String, World.Host> hosts = new TreeMap<>();
    private final Set<NodeId> draining = new HashSet<>();
    /**
     * The node that is never killed or drained, or "" if there is none. Only a node that saw a loss of data knows to
     * clean up after it, so one must survive in runs that lose data.
     */
    private final String survivor;

    private boolean stopped;

    Faults(World world, List<Fault> kinds, Consumer<World.Host> onEnd, BiConsumer<World.Host, SimulatedShard> flood) {
        this.flood = flood;
        log = new FaultLog(world);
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
                begin();
                inject(nextFault());
            }
        });
    }

    /** Stops injecting faults, and lets time pass until the last one has ended. */
    void heal() {
        stopped = true;
        // A node that fails to start adds a fault of its own.
        while (log.anySince(world.time.now(), any -> true)) {
            world.pass(ofSeconds(1));
        }
    }

    /** A run has one flood at most, and almost any earlier fault excuses its outcome. So it often comes first. */
    private Fault nextFault() {
        return log.all.isEmpty() && kinds.contains(Fault.OVERLOAD) && world.chance(0.5)
                ? Fault.OVERLOAD
                : world.anyOf(kinds);
    }

    private void inject(Fault fault) {
        NetworkConditions conditions = world.conditions;
        World.Host host = world.anyOf(hosts());
        SimulatedShard shard = world.anyOf(world.shards);
        boolean healthy = host.process().isRunning() && !host.process().isCutOff() && !draining.contains(host.id());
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
            case CUT_OFF -> {
                if (healthy) {
                    world.setCutOff(host, true);
                    world.time.after(
                            recordOccurrence(fault, Scenario.LEASE.multipliedBy(2), host),
                            () -> world.setCutOff(host, false));
                }
            }
            case SHARD_AWAY -> takeAway(shard);
            case OVERLOAD -> {
                if (healthy && !log.anySince(Instant.MIN, Occurrence.of(fault))) {
                    overload(host, shard);
                }
            }
            case BAD_COMMANDS ->
                during(fault, world.shards, ofSeconds(10), on -> {
                    conditions.commandsLost = randomRate(on, 0.2);
                    conditions.commandsLate = randomRate(on, 0.05);
                    conditions.commandsRepeated = randomRate(on, 0.3);
                    conditions.answersLost = randomRate(on, 0.2);
                });
            case BAD_MESSAGES ->
                during(fault, List.of(), ofSeconds(15), on -> {
                    conditions.messagesLost = randomRate(on, 1);
                    conditions.messagesLate = randomRate(on, 0.5);
                    conditions.messagesRepeated = randomRate(on, 0.5);
                });
            case OUTAGE ->
                during(fault, world.shards, Scenario.LEASE.multipliedBy(2), on -> conditions.liveStoreDown = on);
            case DURABLE_SLOW -> during(fault, List.of(), ofSeconds(5), on -> conditions.durableStoreSlow = on);
            case DURABLE_DOWN -> during(fault, List.of(), ofSeconds(20), on -> conditions.durableStoreDown = on);
            case ROLLBACK -> loseWrites(fault, List.of(shard), world.upTo(ofSeconds(5)));
            case EMPTIED -> loseWrites(fault, world.chance(0.5) ? world.shards : List.of(shard), ofDays(1));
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
        log.all.add(new Occurrence(Fault.DRAIN, now, now.plus(timeout), host, List.of()));
        Runnable exit = () -> kill(host, Duration.ZERO);
        world.time.after(timeout, exit);
        Futures.when(
                host.engine().drain().thenCompose(drained -> host.engine().stop()),
                stopped -> exit.run(),
                failure -> exit.run());
    }

    /** A dead shard, unlike a frozen one, drops its subscriptions. In a run that loses data, a replica may replace it. */
    private void takeAway(SimulatedShard shard) {
        boolean dead = world.chance(0.5);
        Instant lastReplicated = world.time.now().minus(world.upTo(ofSeconds(1)));
        during(Fault.SHARD_AWAY, List.of(shard), Scenario.LEASE.multipliedBy(2), on -> {
            shard.away = on;
            if (on && dead) {
                world.buses.values().forEach(bus -> bus.disconnectFrom(List.of(shard)));
            } else if (dead && kinds.contains(Fault.ROLLBACK)) {
                loseWrites(Fault.ROLLBACK, List.of(shard), Duration.between(lastReplicated, world.time.now()));
            }
        });
    }

    /** At most once in a run, because a flood has as many calls as the rest of it. */
    private void overload(World.Host host, SimulatedShard shard) {
        log.all.add(new Occurrence(
                Fault.OVERLOAD, world.time.now(), world.time.now().plus(OverloadReferee.LASTS), null, List.of(shard)));
        shard.serviceTime = OverloadReferee.SERVICE_TIME;
        world.time.after(OverloadReferee.LASTS, () -> shard.serviceTime = Duration.ZERO);
        flood.accept(host, shard);
    }

    private void during(Fault fault, List<SimulatedShard> shards, Duration atMost, Consumer<Boolean> set) {
        Instant now = world.time.now();
        if (!log.anySince(now, Occurrence.of(fault))) {
            Duration length = world.upTo(atMost);
            log.all.add(new Occurrence(fault, now, now.plus(length), null, shards));
            set.accept(true);
            world.time.after(length, () -> set.accept(false));
        }
    }

    private void loseWrites(Fault fault, List<SimulatedShard> shards, Duration span) {
        log.all.add(new Occurrence(fault, world.time.now(), world.time.now(), null, shards));
        shards.forEach(shard -> shard.rollBack(span));
        world.storeListener.applied("lose");
    }

    /** Records a fault of a node that starts now and lasts for a random time, and returns that time. */
    private Duration recordOccurrence(Fault fault, Duration atMost, World.Host host) {
        Duration length = world.upTo(atMost);
        log.all.add(new Occurrence(fault, world.time.now(), world.time.now().plus(length), host, List.of()));
        return length;
    }

    private double randomRate(boolean on, double atMost) {
        return on && world.chance(0.7) ? world.random.nextDouble(atMost) : 0;
    }
}
