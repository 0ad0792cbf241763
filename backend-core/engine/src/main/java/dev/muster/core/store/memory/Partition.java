package dev.muster.core.store.memory;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.ShardsView;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A share of the users behind one lock, which makes each step on a user atomic. */
final class Partition {
    private static final int TIDIED_AT_ONCE = 32;
    private static final long SECOND_NANOS = 1_000_000_000;

    private final String name;
    private final Clock clock;
    private final NavigableMap<String, UserRecord> records = new TreeMap<>();
    private String tidiedUpTo = "";
    private long keys;
    private long expiringKeys;
    private long expiredKeys;
    private long steps;
    private long rateSince;
    private @Nullable Double stepsPerSecond;

    Partition(int number, Clock clock) {
        this.name = "partition " + number;
        this.clock = clock;
        rateSince = clock.nanos();
    }

    String name() {
        return name;
    }

    synchronized <T> T step(UserId user, BiFunction<UserRecord, Instant, T> step) {
        steps++;
        return visit(records.computeIfAbsent(user.value(), id -> new UserRecord(user)), step);
    }

    /** Visits the users whose ids sort after this one, and returns the last id visited if there may be more. */
    synchronized Optional<String> visitAfter(String id, int count, Consumer<UserRecord> visitor) {
        List<UserRecord> next =
                records.tailMap(id, false).values().stream().limit(count).toList();
        for (UserRecord record : next) {
            visit(record, (fresh, now) -> {
                visitor.accept(fresh);
                return fresh;
            });
        }
        return next.size() < count
                ? Optional.empty()
                : Optional.of(next.get(count - 1).user.value());
    }

    /**
     * Visits the next few users, so that values expire even if nobody reads them, and updates the rate of operations.
     */
    synchronized void tidy() {
        tidiedUpTo = visitAfter(tidiedUpTo, TIDIED_AT_ONCE, record -> {}).orElse("");
        long elapsed = clock.nanos() - rateSince;
        if (elapsed >= SECOND_NANOS) {
            stepsPerSecond = (double) steps * SECOND_NANOS / elapsed;
            steps = 0;
            rateSince += elapsed;
        }
    }

    synchronized ShardsView.Figures figures() {
        return new ShardsView.Figures(
                null, stepsPerSecond, null, null, keys, expiringKeys, expiredKeys, null, null, null, null, null, null);
    }

    synchronized void clear() {
        records.clear();
        keys = 0;
        expiringKeys = 0;
    }

    private <T> T visit(UserRecord record, BiFunction<UserRecord, Instant, T> step) {
        Instant now = clock.now();
        keys -= record.keys();
        expiringKeys -= record.expiringKeys();
        expiredKeys += record.expire(now);
        T result = step.apply(record, now);
        keys += record.keys();
        expiringKeys += record.expiringKeys();
        if (record.keys() == 0) {
            records.remove(record.user.value());
        }
        return result;
    }
}
