package dev.muster.core.store.cassandra;

import com.datastax.oss.driver.api.core.connection.FrameTooLongException;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.datastax.oss.driver.api.core.type.codec.CodecNotFoundException;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.StoreError;
import dev.muster.core.model.Unavailable;
import dev.muster.core.telemetry.StoreErrors;
import java.util.regex.Pattern;

/** Turns what the driver throws into an {@link Unavailable} or a {@link StoreError}. Thread-safe. */
final class CassandraErrors {
    /** A server that a change of schema has yet to reach calls the query invalid, in these words. */
    private static final Pattern SCHEMA_NOT_ARRIVED = Pattern.compile(
            "^(unconfigured table|(table|keyspace) \\S+ does not exist|undefined column name)",
            Pattern.CASE_INSENSITIVE);

    /** So does one whose guardrail finds a replica's disk too full. */
    private static final String DISK_FULL = "disk usage exceeds failure threshold";

    /** A server's message may quote a key or a value, so only these parts of it are passed on. */
    private static final Pattern QUOTABLE = Pattern.compile(
            "Key may not be empty|Key length|Batch too large|oversized mutation|Invalid null value|Guardrail \\w+ violated");

    private final StoreErrors permanent = new StoreErrors();

    /** Logs and counts a permanent failure. The statement's text holds no values. */
    RuntimeException translate(String statement, Throwable thrown) {
        Throwable failure = Futures.cause(thrown);
        String message = Futures.message(failure);
        if (failure instanceof InvalidQueryException && message.contains(DISK_FULL)) {
            return Unavailable.full("A disk of Cassandra is full: its " + DISK_FULL + ".", failure);
        }
        return isPermanent(failure, message)
                ? permanent(statement, failure)
                : new Unavailable("Cassandra failed: " + message, failure);
    }

    /** Logs and counts a failure that is known to be permanent. */
    StoreError permanent(String statement, Throwable failure) {
        String detail = QUOTABLE.matcher(Futures.message(failure))
                .results()
                .findFirst()
                .map(found -> " (" + found.group() + ")")
                .orElse("");
        return permanent.record(
                "An operation failed on Cassandra: " + failure.getClass().getSimpleName() + detail + " in "
                        + statement.strip().replaceAll("\\s+", " ") + ".",
                failure);
    }

    long total() {
        return permanent.total();
    }

    /** A denial passes: a right can be granted, and a server also denies what it cannot look up. */
    private static boolean isPermanent(Throwable failure, String message) {
        if (failure instanceof QueryValidationException) {
            return !(failure instanceof UnauthorizedException)
                    && !SCHEMA_NOT_ARRIVED.matcher(message).find();
        }
        return failure instanceof CodecNotFoundException || failure instanceof FrameTooLongException;
    }
}
