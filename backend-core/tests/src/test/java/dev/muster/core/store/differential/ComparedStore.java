package dev.muster.core.store.differential;

import dev.muster.core.fleet.Member;
import dev.muster.core.loop.Clock;
import dev.muster.core.model.NodeId;
import dev.muster.core.riders.RiderLane;
import dev.muster.core.store.LiveStore;
import dev.muster.core.store.memory.MemoryStore;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** An empty store for one sequence to play on, with a way to let time pass, and what it has answered so far. */
abstract class ComparedStore {
    final ClockReadings revisions = new ClockReadings();
    final ClockReadings versions = new ClockReadings();
    final ClockReadings beats = new ClockReadings();

    /** Earlier answers that later operations pass back, by when they may be stale. */
    final Map<NodeId, Member> membersRead = new HashMap<>();

    List<RiderLane.Queued> unsavedRead = List.of();

    final Instant start = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    Duration elapsed = Duration.ZERO;

    abstract LiveStore store();

    /** Loses all data, as a failover may. */
    abstract void empty();

    /** How much of the time that has passed the store's clock does not show. */
    abstract Duration clockLag();

    /** Makes a call, and returns its answer as text to compare. */
    String answer(Function<ComparedStore, CompletableFuture<?>> call) {
        return new AnswerText(this).of(call.apply(this));
    }

    void elapse(Duration time) {
        elapsed = elapsed.plus(time);
    }

    /** Returns what the store's clock will read after this time, which may be negative. */
    Instant in(Duration time) {
        return start.plus(elapsed).minus(clockLag()).plus(time);
    }

    long clockLagMicros() {
        return clockLag().toMillis() * 1000;
    }

    /** Time passes by moving the clock. */
    static final class InMemory extends ComparedStore {
        private long calls;
        private final MemoryStore store = new MemoryStore(new Clock() {
            @Override
            public Instant now() {
                return start.plus(elapsed).plusMillis(calls);
            }

            @Override
            public long nanos() {
                return elapsed.plusMillis(calls).toNanos();
            }
        });

        @Override
        LiveStore store() {
            return store;
        }

        @Override
        void empty() {
            store.clear();
        }

        @Override
        Duration clockLag() {
            return Duration.ZERO;
        }

        /** Redis's clock, too, has moved on by each call. */
        @Override
        String answer(Function<ComparedStore, CompletableFuture<?>> call) {
            calls++;
            return super.answer(call);
        }
    }

    /** Redis's clock cannot be moved, so time passes by moving back every expiry, and each time that a script compares with the clock. */
    static final class OnRedis extends ComparedStore {
        /** Fences are left alone: Redis drops its copy after a day, and the memory store need not. */
        private static final String ELAPSE = """
                local millis = tonumber(ARGV[1])
                local function move_back(key, field, by)
                  local value = tonumber(redis.call('HGET', key, field))
                  if value and value > 0 then redis.call('HSET', key, field, string.format('%.0f', value - by)) end
                end
                for _, key in ipairs(redis.call('KEYS', '*')) do
                  if key:find('^account:') then
                    local function mark() return 'unsent:' .. (redis.call('HGET', key, 'revision') or '') end
                    local marked = redis.call('HDEL', key, mark()) == 1
                    move_back(key, 'revision', millis * 1000)
                    if marked then redis.call('HSET', key, mark(), 1) end
                  end
                  if key:find('^sharing:') then move_back(key, 'on_until', millis) end
                  local left = redis.call('PTTL', key)
                  if left >= 0 and not key:find(':fences$') then redis.call('PEXPIRE', key, left - millis) end
                end
                return 0
                """;

        private final LiveStore store;
        private final RedisCommands<String, String> server;

        OnRedis(LiveStore store, RedisCommands<String, String> server) {
            this.store = store;
            this.server = server;
            server.flushall();
        }

        @Override
        LiveStore store() {
            return store;
        }

        @Override
        void empty() {
            server.flushall();
        }

        @Override
        Duration clockLag() {
            return elapsed;
        }

        @Override
        void elapse(Duration time) {
            super.elapse(time);
            server.eval(ELAPSE, ScriptOutputType.INTEGER, new String[0], Long.toString(time.toMillis()));
        }
    }
}
