package dev.muster.core.fleet;

import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.shard.Shard;
import dev.muster.core.shard.ShardMap;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one loop knows of the live store's health: a {@link ShardMonitor} for each shard, found by slot. */
@LoopConfined
public final class StoreMonitor implements StoreTrust {
    /** How long a node may take to find that a store is back: a timeout, a reconnect and a beat. */
    private static final Duration TO_RECONNECT = ofSeconds(4);

    static final int CHECKED_IN_A_TURN = 16;

    private final ShardMap shards;
    private final Function<Shard, ShardMonitor> newMonitor;
    private final Clock clock;
    private final boolean isMain;
    private final Telemetry telemetry;
    private final Duration cutOffAfter;
    private final Duration toReconnect;
    private List<Shard> layout = List.of();
    private List<ShardMonitor> monitors = List.of();
    private Map<Integer, ShardMonitor> byShard = Map.of();
    private List<Integer> suspectedSlots = List.of();
    private int turn;
    private long answeredNanos;
    private @Nullable Long cutOffEndedNanos;

    StoreMonitor(
            ShardMap shards,
            LossMarker marker,
            Loop loop,
            boolean isMain,
            Telemetry telemetry,
            Duration doubtLasts,
            Duration cutOffAfter,
            Consumer<StoreIncident> onRecovered) {
        this.shards = shards;
        this.isMain = isMain;
        this.telemetry = telemetry;
        this.cutOffAfter = cutOffAfter;
        toReconnect = Collections.min(List.of(TO_RECONNECT, doubtLasts));
        clock = loop.clock();
        answeredNanos = clock.nanos();
        ShardMonitor.Listener listener = new ShardMonitor.Listener() {
            @Override
            public void answered() {
                noteAnswer();
            }

            @Override
            public void changed() {
                updateBreaker();
            }

            @Override
            public void recovered(StoreIncident incident) {
                onRecovered.accept(incident);
            }
        };
        newMonitor = shard -> new ShardMonitor(shard, marker, loop, isMain, doubtLasts, this::followLayout, listener);
    }

    /** Places the markers. A shard that is away does not fail it. */
    CompletableFuture<Void> start() {
        answeredNanos = clock.nanos();
        return Futures.every(all().stream().map(ShardMonitor::check).toList());
    }

    void tick() {
        all().forEach(ShardMonitor::tick);
    }

    /**
     * A worker's tick. The main loop checks every shard each time, so in a large cluster a worker need check only those that
     * either finds untrusted, and a few others in turn.
     */
    void tickSome() {
        List<ShardMonitor> all = all();
        Set<ShardMonitor> suspected = suspectedSlots.stream().map(this::of).collect(Collectors.toSet());
        for (int i = 0; i < all.size(); i++) {
            ShardMonitor monitor = all.get(i);
            if (Math.floorMod(i - turn, all.size()) < CHECKED_IN_A_TURN
                    || monitor.isUntrusted()
                    || suspected.contains(monitor)) {
                monitor.tick();
            }
        }
        turn = (turn + CHECKED_IN_A_TURN) % all.size();
    }

    /** The marker's slot of each shard that is away or in doubt. */
    public List<Integer> untrustedSlots() {
        return all().stream()
                .filter(ShardMonitor::isUntrusted)
                .map(ShardMonitor::markerSlot)
                .toList();
    }

    /** Takes the main loop's {@link #untrustedSlots}. */
    void suspect(List<Integer> slots) {
        suspectedSlots = slots;
    }

    /** Doubts every shard for a while, for a reason that the markers cannot show. */
    void doubtFor(Duration time) {
        all().forEach(monitor -> monitor.doubtFor(time));
    }

    /** When the doubt of each shard that is in doubt will end, by its marker's slot. */
    Map<Integer, Long> doubts() {
        Map<Integer, Long> ends = new TreeMap<>();
        all().stream()
                .filter(monitor -> monitor.doubtEndsNanos() - clock.nanos() > 0)
                .forEach(monitor -> ends.put(monitor.markerSlot(), monitor.doubtEndsNanos()));
        return ends;
    }

    /** Takes on another loop's {@link #doubts}. */
    void share(Map<Integer, Long> doubts) {
        doubts.forEach((slot, endsNanos) -> of(slot).doubtFor(Duration.ofNanos(endsNanos - clock.nanos())));
    }

    void doubtUntilOthersReconnect() {
        doubtFor(toReconnect);
    }

    /** Why the user's shard is away, if it is. */
    public Optional<Unavailable> problemOf(UserId user) {
        return of(shards.slotOf(user)).problem();
    }

    /** Why each shard that is away is so. */
    public Map<Shard, Unavailable> problems() {
        Map<Shard, Unavailable> problems = new LinkedHashMap<>();
        monitors.forEach(monitor -> monitor.problem().ifPresent(problem -> problems.put(monitor.shard(), problem)));
        return problems;
    }

    public boolean isEveryShardAway() {
        return all().stream().allMatch(monitor -> monitor.problem().isPresent());
    }

    /** Whether the user's shard is away or in doubt, as of its last check. */
    public boolean isUntrusted(UserId user) {
        return of(shards.slotOf(user)).isUntrusted();
    }

    /** While this is so, no node is judged dead. */
    public boolean isRegistryUntrusted() {
        return registry().isUntrusted();
    }

    /** Whether the registry has come back so lately that a node may not have had the time to beat. */
    public boolean hasRegistryRecoveredWithin(Duration time) {
        return registry().hasRecoveredWithin(time);
    }

    @Override
    public CompletableFuture<Boolean> confirm(UserId user) {
        return of(shards.slotOf(user)).confirm();
    }

    @Override
    public CompletableFuture<Void> whenTrusted(UserId user) {
        return of(shards.slotOf(user)).whenTrusted();
    }

    @Override
    public CompletableFuture<Void> whenRegistryTrusted() {
        return registry().whenTrusted();
    }

    /** Whether, in this last while, the node has been frozen or out of touch with every shard at once. */
    boolean wasCutOffWithin(Duration time) {
        return cutOffEndedNanos != null && clock.nanos() - cutOffEndedNanos < time.toNanos();
    }

    ShardMonitor registry() {
        return of(shards.registrySlot());
    }

    /** For a slot that no shard owns, any will do: every call to that slot fails. */
    ShardMonitor of(int slot) {
        List<ShardMonitor> all = all();
        return byShard.getOrDefault(shards.shardOf(slot), all.get(0));
    }

    private List<ShardMonitor> all() {
        followLayout();
        return monitors;
    }

    private void followLayout() {
        List<Shard> latest = shards.shards();
        if (latest.equals(layout)) {
            return;
        }
        List<ShardMonitor> before = monitors;
        BitSet unowned = before.isEmpty() ? new BitSet() : Shard.everySlot();
        before.forEach(old -> unowned.andNot(old.shard().slots()));
        Set<String> primaries = latest.stream().map(Shard::primary).collect(Collectors.toSet());
        layout = latest;
        monitors = latest.stream()
                .map(shard -> {
                    ShardMonitor monitor = before.stream()
                            .filter(old -> shard.holds(old.markerSlot()))
                            .findFirst()
                            .orElseGet(() -> newMonitor.apply(shard));
                    before.stream()
                            .filter(old ->
                                    !old.equals(monitor) && old.shard().slots().intersects(shard.slots()))
                            .forEach(old -> monitor.inherit(
                                    old, primaries.contains(old.shard().primary())));
                    if (unowned.intersects(shard.slots())) {
                        monitor.inheritUnowned();
                    }
                    return monitor;
                })
                .toList();
        Map<Integer, ShardMonitor> index = new HashMap<>();
        for (int i = 0; i < latest.size(); i++) {
            index.putIfAbsent(latest.get(i).firstSlot(), monitors.get(i));
        }
        byShard = index;
        for (int i = 0; i < latest.size(); i++) {
            monitors.get(i).follow(latest.get(i));
        }
        before.stream().filter(old -> !monitors.contains(old)).forEach(old -> old.mergeInto(of(old.markerSlot())));
        updateBreaker();
    }

    /** A full shard still renews leases and carries messages, so its calls are let through. */
    private void updateBreaker() {
        Map<Shard, Unavailable> away = problems();
        if (isMain) {
            telemetry.move(Level.SHARDS_AWAY, away.size() - telemetry.level(Level.SHARDS_AWAY));
        }
        away.values().removeIf(problem -> problem.reason() == Unavailable.Reason.FULL);
        shards.breaker().openFor(away);
    }

    private void noteAnswer() {
        long now = clock.nanos();
        if (now - answeredNanos > cutOffAfter.toNanos()) {
            cutOffEndedNanos = now;
            // It may have slept through an outage, from which the other nodes have yet to recover.
            doubtUntilOthersReconnect();
        }
        answeredNanos = now;
    }
}
