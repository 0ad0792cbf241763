package dev.muster.core.client;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.concurrent.CompletionException;

/** Something that Muster refused, or could not do. */
public final class MusterException extends RuntimeException {
    private static final long serialVersionUID = 1;
    static final String UNAVAILABLE = "unavailable";

    /** The longest that {@code Retry-After} is read as, too. */
    private static final long MAX_RETRY_AFTER_MILLIS = 999_999_000;

    private final String code;
    private final Duration retryAfter;

    /** Takes one of the protocol's error codes, and a message for a person to read. */
    public MusterException(String code, String message) {
        this(code, message, Duration.ZERO);
    }

    MusterException(String code, String message, Duration retryAfter) {
        super(message);
        this.code = code;
        this.retryAfter = retryAfter;
    }

    /**
     * Returns one of the protocol's error codes, such as {@code forbidden}. After {@code unavailable} it is safe to try
     * again.
     */
    public String code() {
        return code;
    }

    /** Returns how long the node asked the caller to wait, as it may with {@code rate_limited} or {@code unavailable}, or else zero. */
    public Duration retryAfter() {
        return retryAfter;
    }

    static MusterException unavailable(String message) {
        return new MusterException(UNAVAILABLE, message);
    }

    /** Reads an {@code error} frame. */
    static MusterException ofFrame(JsonNode error) {
        long millis = Math.min(error.path("retryAfterMs").asLong(), MAX_RETRY_AFTER_MILLIS);
        return new MusterException(
                error.path("code").asText(), error.path("message").asText(), Duration.ofMillis(Math.max(0, millis)));
    }

    /** Unwraps a future's failure. Anything but a {@code MusterException} becomes {@code unavailable}. */
    static MusterException of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        }
        return failure instanceof MusterException own
                ? own
                : unavailable(requireNonNullElse(failure.getMessage(), failure.toString()));
    }
}
