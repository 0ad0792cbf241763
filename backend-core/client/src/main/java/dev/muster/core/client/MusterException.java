package dev.muster.core.client;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.concurrent.CompletionException;

/** Something that Muster refused, or could not do. */
public final class MusterException extends RuntimeException {
    private static final long serialVersionUID = 1;
    static final String UNAVAILABLE = "unavailable";

    private final String code;
    private final Duration retryAfter;

    /** With one of the protocol's error codes, and words for a person. */
    public MusterException(String code, String message) {
        this(code, message, Duration.ZERO);
    }

    MusterException(String code, String message, Duration retryAfter) {
        super(message);
        this.code = code;
        this.retryAfter = retryAfter;
    }

    /** One of the protocol's error codes, such as {@code forbidden}. After {@code unavailable} it is safe to try again. */
    public String code() {
        return code;
    }

    /** How long the node asked its caller to wait, as it does when it refuses a request with {@code rate_limited}. Otherwise zero. */
    public Duration retryAfter() {
        return retryAfter;
    }

    static MusterException unavailable(String message) {
        return new MusterException(UNAVAILABLE, message);
    }

    /** Any failure as one of these, without the wrappers that futures put around it. */
    static MusterException of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        }
        return failure instanceof MusterException own
                ? own
                : unavailable(requireNonNullElse(failure.getMessage(), failure.toString()));
    }
}
