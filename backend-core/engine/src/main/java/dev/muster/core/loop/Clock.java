package dev.muster.core.loop;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Time, passed in so that a test can move it. */
public interface Clock {
    /** The time of day, which may jump. Use it for timestamps. */
    Instant now();

    default long millis() {
        return now().toEpochMilli();
    }

    /** Time since some fixed moment, which never jumps. Use it for deadlines. */
    long nanos();

    static Clock system() {
        return new Clock() {
            @Override
            public Instant now() {
                return Instant.now();
            }

            @Override
            public long millis() {
                return System.currentTimeMillis();
            }

            @Override
            public long nanos() {
                return System.nanoTime();
            }
        };
    }

    static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
    }

    static Instant ofMicros(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
