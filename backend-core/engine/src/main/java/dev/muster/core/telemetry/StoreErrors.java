package dev.muster.core.telemetry;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.muster.core.model.StoreError;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts one store's permanent errors, and logs each different one once an hour at most. Thread-safe. */
public final class StoreErrors {
    private static final Logger LOG = LoggerFactory.getLogger(StoreErrors.class);
    private static final int MAX_REMEMBERED = 1_000;

    private final LongAdder count = new LongAdder();
    private final Cache<String, Boolean> logged = Caffeine.newBuilder()
            .maximumSize(MAX_REMEMBERED)
            .expireAfterWrite(Duration.ofHours(1))
            .executor(Runnable::run)
            .build();

    /** Returns the error to fail the operation with. The message must hold none of a user's data. */
    public StoreError record(String message, Throwable cause) {
        count.increment();
        if (logged.asMap().putIfAbsent(message, true) == null) {
            LOG.error("{} This is not retried. Repeats are counted in muster_store_errors_total.", message);
        }
        return new StoreError(message, cause);
    }

    public long total() {
        return count.sum();
    }
}
