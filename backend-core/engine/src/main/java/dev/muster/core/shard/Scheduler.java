package dev.muster.core.shard;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Decides when the work that clients ask for reaches the live store, so that a node under overload finishes what it has
 * begun before it takes more. Each shard has its own {@link AdmissionQueue}.
 */
@LoopConfined
public final class Scheduler {
    /** How much of a large job is under way on a shard at once. It is well under what the shard runs at once. */
    private static final int TURN = 16;

    private static final Duration LOOK_FOR_A_LULL_EVERY = ofMillis(100);

    /** Background work takes a turn after this many looks even so. */
    private static final int MAX_LOOKS = 10;

    private static final Duration SOONEST_RETURN = ofSeconds(1);
    private static final Duration LATEST_RETURN = ofSeconds(5);

    private final ShardMap shards;
    private final Loop loop;
    private final Telemetry telemetry;
    private final Map<Integer, AdmissionQueue> byShard = new HashMap<>();

    public Scheduler(ShardMap shards, Loop loop, Telemetry telemetry) {
        this.shards = shards;
        this.loop = loop;
        this.telemetry = telemetry;
    }

    /** When to tell a refused client to come back. It is random, so that those refused together do not return together. */
    public static Duration retryAfter(Loop loop) {
        return ofMillis(loop.random().nextLong(SOONEST_RETURN.toMillis(), LATEST_RETURN.toMillis()));
    }

    public static Unavailable overloaded(Loop loop) {
        return Unavailable.overloaded(retryAfter(loop));
    }

    /**
     * Makes a call to the user's shard in its turn, or fails without making it if the shard is away or overloaded. The work must not wait for
     * the durable store, or a slow one would hold up everything else. Completes on the loop.
     */
    public <T> CompletableFuture<T> run(Priority priority, UserId user, Supplier<CompletableFuture<T>> work) {
        Optional<Unavailable> away = shards.breaker().refusal(() -> shards.slotOf(user));
        return away.isPresent()
                ? CompletableFuture.failedFuture(away.get())
                : queue(shards.shardOf(user)).run(priority, work);
    }

    /**
     * Does a large job a few users at a time, so that small jobs get in between. Each shard's users go separately, and
     * stop at their first failure. The work must complete on the loop.
     */
    public <A> CompletableFuture<Void> inTurns(
            Collection<A> items, Function<A, UserId> userOf, Function<A, CompletableFuture<Void>> work) {
        return Futures.every(byShard(items, userOf).values().stream()
                .map(some -> Futures.inBatches(some, TURN, work))
                .toList());
    }

    /** As {@link #inTurns}, for work that no client is waiting on. It gives way while the shard's other work is late. */
    public <A> CompletableFuture<Void> inBackground(
            Collection<A> items, Function<A, UserId> userOf, Function<A, CompletableFuture<Void>> work) {
        return Futures.every(byShard(items, userOf).entrySet().stream()
                .map(some -> Futures.inBatches(
                        Futures.batches(some.getValue(), 2 * TURN),
                        1,
                        turn -> lull(queue(some.getKey()), MAX_LOOKS)
                                .thenCompose(now -> loop.on(
                                        Futures.every(turn.stream().map(work).toList())))))
                .toList());
    }

    /**
     * Sheds a hello before it is known whose it is, if every shard is shedding them. That spares the node the handshake and the token.
     *
     * @return when to come back; empty if the client may go on
     */
    public Optional<Duration> turnAwayHello() {
        List<Shard> all = shards.shards();
        for (Shard shard : all) {
            if (!queue(shard.firstSlot()).isShedding(Priority.HELLO)) {
                return Optional.empty();
            }
        }
        all.forEach(shard -> queue(shard.firstSlot()).turnedAway(Priority.HELLO));
        telemetry.count(Count.HELLOS_SHED);
        telemetry.count(Count.HELLOS_REFUSED);
        return Optional.of(retryAfter(loop));
    }

    /** Completes when no shard's work is late, or after a second. */
    public CompletableFuture<Void> lull() {
        return Futures.every(
                byShard.values().stream().map(queue -> lull(queue, MAX_LOOKS)).toList());
    }

    /** Sorts items by their user's {@link ShardMap#shardOf shard}. */
    public <A> Map<Integer, List<A>> byShard(Collection<A> items, Function<A, UserId> userOf) {
        return items.stream()
                .collect(Collectors.groupingBy(
                        item -> shards.shardOf(userOf.apply(item)), TreeMap::new, Collectors.toList()));
    }

    private CompletableFuture<Void> lull(AdmissionQueue queue, int looks) {
        return looks > 0 && queue.isLate()
                ? loop.after(LOOK_FOR_A_LULL_EVERY).thenCompose(waited -> lull(queue, looks - 1))
                : Futures.done();
    }

    private AdmissionQueue queue(int shard) {
        return byShard.computeIfAbsent(shard, first -> new AdmissionQueue(loop, telemetry));
    }
}
