package dev.muster.core.archive;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;

import dev.muster.core.model.WireEnum;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Records in the durable store that are ordered by time. They survive any loss of the live store. Every write is safe
 * to repeat.
 */
public interface Archive {
    /** One kind of record. A store may drop an entry once it has been kept for long enough. */
    enum Series implements WireEnum {
        EVENTS(ofDays(7), ofDays(7)),
        /** Events of the kinds that the first release cannot read. */
        NEWER_EVENTS(ofDays(7), ofDays(7)),
        /** They are few, and in one bucket, so that erasure can read all that a store still has, however old. */
        INCIDENTS(ofDays(30), Duration.ZERO),
        AUDIT(ofDays(30), ofDays(7)),
        ROLLUPS(ofDays(7), ofHours(1)),
        LONG_ROLLUPS(ofDays(7), ofDays(1)),
        SWEEPS(ofDays(7), ofDays(7)),
        /** The latest command (pause, resume, abort or intensity) for each sweep that has not ended. */
        SWEEP_WISHES(ofDays(7), ofDays(7)),
        PINS(ofDays(7), ofDays(7)),
        /** Pins that start later, by when they were made. Each may wait for a week, and then last for another. */
        SCHEDULED_PINS(ofDays(14), ofDays(7)),
        /** The map's history: the busiest cells of one moment. */
        HEAT(ofDays(3), ofHours(1)),
        FORECASTS(ofDays(7), ofDays(7)),
        /** The busiest stretch of each hour in each crowded cell. */
        PEAKS(ofDays(7), ofDays(7)),
        /** The crossings of zones that an embedded node has yet to send. */
        CROSSINGS(ofDays(7), Duration.ZERO),
        FENCES(Duration.ZERO, Duration.ZERO),
        /** The settings that every process of the deployment must share. */
        SETTINGS(Duration.ZERO, Duration.ZERO);

        private final Duration kept;
        private final Duration bucket;

        Series(Duration kept, Duration bucket) {
            this.kept = kept;
            this.bucket = bucket;
        }

        /** How long an entry is kept. Zero means for ever. */
        public Duration kept() {
            return kept;
        }

        /** The time bucket that holds an instant. Cassandra partitions a series by it, to keep each partition small. */
        public long bucketOf(Instant time) {
            return bucket.isZero() ? 0 : time.getEpochSecond() / bucket.toSeconds();
        }
    }

    /** Its time is kept to the millisecond. */
    record Entry(Instant at, String id, String text) {
        public Entry {
            at = at.truncatedTo(ChronoUnit.MILLIS);
        }

        public static Entry of(Instant at, String id, Object value) {
            return new Entry(at, id, Json.write(value));
        }

        public <T> T as(Class<T> type) {
            return Json.read(text, type);
        }
    }

    /** Replaces any entry with the same time and id. */
    CompletableFuture<Void> put(Series series, Entry entry);

    CompletableFuture<Void> remove(Series series, Entry entry);

    /** Newest first, both ends included. */
    CompletableFuture<List<Entry>> read(Series series, Instant from, Instant to, int limit);

    /** Every entry that is still kept, newest first. It reads a day ahead too, in case a writer's clock is fast. */
    default CompletableFuture<List<Entry>> latest(Series series, Instant now, int limit) {
        return read(series, now.minus(series.kept()), now.plus(ofDays(1)), limit);
    }
}
