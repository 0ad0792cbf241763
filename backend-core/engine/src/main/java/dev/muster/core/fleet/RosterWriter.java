package dev.muster.core.fleet;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Level;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes one copy of a node's roster, in batches. A change that fails is <b>owed</b>: it is kept, and written when the
 * shard is back. Only an entry's latest change is ever written, so none lands out of order.
 */
@LoopConfined
final class RosterWriter<T> {
    private static final int PER_COMMAND = 500;
    private static final int REPAID_AT_ONCE = 2_000;

    /** Nobody waits for a removal, so it waits this long for company. */
    private static final Duration REMOVALS_WAIT = ofMillis(20);

    /** Past this, a removal is dropped and counted. Its entry stays until the node is reaped, and misleads nobody. */
    private static final int MAX_OWED = 250_000;

    private final RosterStore.Entries<T> store;
    private final RosterId roster;
    private final Loop loop;
    private final Telemetry telemetry;
    private final Consumer<List<T>> onRemoved;
    private final Consumer<T> onRemovalOver;
    private final SingleFlight<Void> flush;

    /** In both, true stands for an addition. */
    private Map<T, Boolean> fresh = new LinkedHashMap<>();

    private final Map<T, Boolean> owed = new LinkedHashMap<>();
    private Map<T, Boolean> writing = Map.of();
    private boolean removalsDue;
    private @Nullable CompletableFuture<Void> adding;
    private int counted;
    private int failures;
    private Loop.Timer retry = Loop.Timer.NONE;

    /** {@code onRemovalOver} is told after each try at a removal, whatever came of it. */
    RosterWriter(
            RosterStore.Entries<T> store,
            RosterId roster,
            Loop loop,
            Telemetry telemetry,
            Consumer<List<T>> onRemoved,
            Consumer<T> onRemovalOver) {
        this.onRemovalOver = onRemovalOver;
        this.store = store;
        this.roster = roster;
        this.loop = loop;
        this.telemetry = telemetry;
        this.onRemoved = onRemoved;
        flush = new SingleFlight<>(loop, this::flush, telemetry.failures(BackgroundWork.ROSTER_WRITE));
    }

    /** Fails if the first try does. */
    CompletableFuture<Void> add(T entry) {
        change(entry, true);
        if (adding == null) {
            // The rest of a list is added in the same turn of the loop, and goes in the same command.
            adding = loop.call(() -> {
                adding = null;
                return flush.run();
            });
        }
        return adding;
    }

    void remove(T entry) {
        change(entry, false);
        if (!removalsDue) {
            removalsDue = true;
            loop.schedule(REMOVALS_WAIT, () -> {
                removalsDue = false;
                flush.request();
            });
        }
    }

    /** Whether a change to this entry has yet to land. */
    boolean isChanging(T entry) {
        return fresh.containsKey(entry) || writing.containsKey(entry) || owed.containsKey(entry);
    }

    /** Writes entries again that the store may have lost. */
    void restore(Stream<T> entries) {
        entries.filter(entry -> !fresh.containsKey(entry)).forEach(entry -> owed.put(entry, true));
        repay();
    }

    private void change(T entry, boolean listed) {
        owed.remove(entry);
        fresh.put(entry, listed);
        count();
    }

    private void repay() {
        owed.keySet().stream()
                .limit(REPAID_AT_ONCE)
                .toList()
                .forEach(entry -> change(entry, requireNonNull(owed.get(entry))));
        flush.request();
    }

    private CompletableFuture<Void> flush() {
        Map<T, Boolean> batch = fresh;
        fresh = new LinkedHashMap<>();
        writing = batch;
        List<T> added = new ArrayList<>();
        List<T> removed = new ArrayList<>();
        batch.forEach((entry, listed) -> (listed ? added : removed).add(entry));
        return CompletableFuture.allOf(
                        Futures.each(Futures.batches(added, PER_COMMAND), some -> store.add(roster, some)),
                        Futures.each(Futures.batches(removed, PER_COMMAND), some -> store.remove(roster, some)))
                .whenCompleteAsync(
                        (done, failure) -> {
                            writing = Map.of();
                            if (failure == null) {
                                failures = 0;
                                onRemoved.accept(removed);
                            } else if (RetryPolicy.mayPass(failure)) {
                                failures++;
                                batch.forEach(this::owe);
                            }
                            count();
                            removed.forEach(onRemovalOver);
                            repaySoon();
                        },
                        loop);
    }

    private void owe(T entry, boolean listed) {
        if (!listed && owed.size() >= MAX_OWED) {
            telemetry.count(Count.BACKLOG_REFUSED);
        } else if (!fresh.containsKey(entry)) {
            owed.putIfAbsent(entry, listed);
        }
    }

    private void repaySoon() {
        retry.cancel();
        if (!owed.isEmpty()) {
            retry = loop.schedule(
                    failures == 0 ? Duration.ZERO : RetryPolicy.WRITES.jittered(failures, loop.random()), this::repay);
        }
    }

    private void count() {
        int now = fresh.size() + owed.size() + writing.size();
        telemetry.move(Level.BACKLOG, now - counted);
        counted = now;
    }
}
