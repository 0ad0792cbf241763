package dev.muster.core.api;

import static java.time.Duration.ofSeconds;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Closes a connection that goes too long without a complete request. An ordinary idle timeout would miss a client that
 * sends its headers one byte at a time.
 */
final class IdleDeadlines {
    private static final Duration FIRST_REQUEST = ofSeconds(10);
    /**
     * Longer than the minute for which load balancers commonly keep a connection, so that they are the ones to close
     * it.
     */
    static final Duration NEXT_REQUEST = ofSeconds(75);

    private static final long NONE = -1;

    private final Vertx vertx;
    private final Map<HttpConnection, Long> timers = new HashMap<>();

    IdleDeadlines(Vertx vertx) {
        this.vertx = vertx;
    }

    void opened(HttpConnection connection) {
        timers.put(connection, closeAfter(connection, FIRST_REQUEST));
        connection.closeHandler(closed -> {
            busy(connection);
            timers.remove(connection);
        });
    }

    void busy(HttpConnection connection) {
        vertx.cancelTimer(timers.getOrDefault(connection, NONE));
    }

    void answered(HttpConnection connection) {
        busy(connection);
        timers.computeIfPresent(connection, (open, cancelled) -> closeAfter(open, NEXT_REQUEST));
    }

    private long closeAfter(HttpConnection connection, Duration time) {
        return vertx.setTimer(time.toMillis(), timer -> connection.close());
    }
}
