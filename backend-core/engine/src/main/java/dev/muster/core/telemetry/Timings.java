package dev.muster.core.telemetry;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** The times that a node has measured, for its report, its roll-ups and its metrics. Thread-safe. */
public final class Timings {

    /** {@code shard} is a primary's address, or empty for a time that is not about one shard. */
    public record Key(Timing timing, String shard) {}

    /** Some times: how many there were, how many of them were slow, and the longest. */
    public record Summary(long count, long slow, long worstMicros) {
        public static final Summary NONE = new Summary(0, 0, 0);

        public Summary plus(Summary other) {
            return new Summary(count + other.count, slow + other.slow, Math.max(worstMicros, other.worstMicros));
        }

        public Duration worst() {
            return Duration.of(worstMicros, ChronoUnit.MICROS);
        }
    }

    /** One consumer's view, so that each gets every time once, over intervals of its own. */
    public final class Reader {
        private Map<Key, Summary> unread = new HashMap<>();

        /** The times that were recorded since the last call. */
        public Map<Key, Summary> take() {
            synchronized (Timings.this) {
                Map<Key, Summary> taken = unread;
                unread = new HashMap<>();
                return taken;
            }
        }
    }

    private final List<Reader> readers = new ArrayList<>();
    private volatile BiConsumer<Timing, Duration> exporter = (timing, time) -> {};

    public void record(Timing timing, Duration time) {
        record(timing, "", time);
    }

    public void record(Timing timing, String shard, Duration time) {
        record(timing, shard, time, 1);
    }

    /** Records the same time several times over. A negative time, which two clocks can give, counts as zero. */
    public void record(Timing timing, String shard, Duration time, int times) {
        Duration taken = time.isNegative() ? Duration.ZERO : time;
        for (int i = 0; i < times; i++) {
            exporter.accept(timing, taken);
        }
        Key key = new Key(timing, shard);
        Summary one = new Summary(
                times, taken.compareTo(timing.slowFrom()) < 0 ? 0 : times, TimeUnit.MICROSECONDS.convert(taken));
        synchronized (this) {
            for (Reader reader : readers) {
                reader.unread.merge(key, one, Summary::plus);
            }
        }
    }

    public synchronized Reader newReader() {
        Reader reader = new Reader();
        readers.add(reader);
        return reader;
    }

    void exportTo(BiConsumer<Timing, Duration> metrics) {
        exporter = metrics;
    }
}
