package dev.muster.core.simulation;

import static java.time.Duration.ofMillis;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The faults of one run so far. A referee asks it whether a fault could have touched the user or node that it is checking. */
final class FaultLog {
    /** How long a node may take to find that a shard has gone or is back: a late or lost call, and the next check. */
    static final Duration TO_NOTICE = ofMillis(3_500);

    final List<Occurrence> all = new ArrayList<>();
    private final World world;

    FaultLog(World world) {
        this.world = world;
    }

    /** Returns whether such a fault has been active at any moment since the given time. */
    boolean anySince(Instant time, Predicate<Occurrence> which) {
        return anyBetween(time, Instant.MAX, which);
    }

    boolean anyBetween(Instant start, Instant end, Predicate<Occurrence> which) {
        return all.stream().anyMatch(occurrence -> occurrence.overlaps(start, end) && which.test(occurrence));
    }

    /** Returns the faults of one run of a node that had not ended before the given time. */
    Stream<Occurrence> of(World.Host host, Instant since) {
        return all.stream()
                .filter(occurrence ->
                        host.equals(occurrence.host()) && !occurrence.to().isBefore(since));
    }

    /**
     * Returns whether a call about this user, or this hash tag, may have failed since the given time. Another shard's absence
     * is no excuse, unless two were away so close together that a roster or a channel had neither of its copies.
     */
    boolean mayHaveFailed(Object key, Instant time) {
        Instant since = time.minus(TO_NOTICE);
        return anySince(since, Occurrence.on(world.shardOf(key), Fault.FAILED_CALLS))
                || world.shards.stream()
                                .filter(shard -> anySince(since, Occurrence.on(shard, Fault.FAILED_CALLS)))
                                .count()
                        > 1
                || all.stream()
                        .filter(Occurrence.on(world.shardOf(key), Set.of(Fault.OVERLOAD)))
                        .anyMatch(overload ->
                                overload.overlaps(since.minus(TO_NOTICE), Instant.MAX) && isRecoveringDuring(overload));
    }

    /** A restore or a reaping does not wait its turn, so on a shard that is overloaded already it can make calls time out. */
    private boolean isRecoveringDuring(Occurrence overload) {
        return anyBetween(
                overload.from().minus(Scenario.FLEET_LEASE),
                overload.to(),
                Occurrence.of(Fault.OF_THE_LIVE_STORE).or(fault -> fault.host() != null));
    }

    /** Returns whether a node may have been stopped, starting or cut off since the given time. */
    boolean mayHaveFailed(World.Host host, Instant time) {
        return anySince(time.minus(TO_NOTICE), Occurrence.on(host));
    }

    /** Returns whether a slow or absent durable store may have kept a node that was restarted from joining by the given time. */
    boolean mayBeStarting(World.Host host, Instant time) {
        return all.stream()
                .filter(Occurrence.on(host).and(Occurrence.of(Set.of(Fault.CRASH, Fault.DRAIN))))
                .anyMatch(down -> calmAfter(down.to(), TO_NOTICE, Occurrence.of(Fault.OF_THE_DURABLE_STORE))
                        .isAfter(time));
    }

    /** Returns whether a fault of some node began between these times, which may have cut short what it was doing. */
    boolean anyNodeStruckBetween(Instant start, Instant end) {
        return all.stream()
                .anyMatch(fault -> fault.host() != null
                        && !fault.from().isBefore(start)
                        && !fault.from().isAfter(end));
    }

    /** Returns {@code start} plus the margin or, if such faults follow each other within that, the last one's end plus it. */
    Instant calmAfter(Instant start, Duration margin, Predicate<Occurrence> which) {
        Instant calm = start.plus(margin);
        for (Occurrence occurrence : all) {
            if (which.test(occurrence)
                    && occurrence.from().isBefore(calm)
                    && occurrence.to().plus(margin).isAfter(calm)) {
                calm = occurrence.to().plus(margin);
            }
        }
        return calm;
    }

    /** Returns whether the user's shard had lost writes that a node may not have restored by the given time. */
    boolean mayBeRestoring(String user, World.Host host, Instant time) {
        SimulatedShard shard = world.shardOf(user);
        return all.stream()
                .filter(Occurrence.on(shard, Fault.DATA_LOSS))
                .anyMatch(loss -> calmAfter(
                                loss.from(),
                                Scenario.RECOVERY_MARGIN,
                                Occurrence.on(shard, Fault.FAILED_CALLS).or(Occurrence.on(host)))
                        .isAfter(time));
    }
}
