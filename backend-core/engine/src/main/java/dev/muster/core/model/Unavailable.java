package dev.muster.core.model;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A passing failure: a store or a node could not be reached in time, is full, or has too much to do. The same work may
 * succeed later. A write that fails this way may still have been applied.
 */
public final class Unavailable extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why the work cannot be done now. */
    public enum Reason {
        UNREACHABLE,
        /** The store answers, but has no room for a write. */
        FULL,
        /** The node shed the work before it began. */
        OVERLOADED
    }

    private final Reason reason;
    private final Duration retryAfter;

    public Unavailable(String message) {
        this(Reason.UNREACHABLE, message, null, Duration.ZERO);
    }

    public Unavailable(String message, Throwable cause) {
        this(Reason.UNREACHABLE, message, cause, Duration.ZERO);
    }

    private Unavailable(Reason reason, String message, @Nullable Throwable cause, Duration retryAfter) {
        super(message, cause, false, false);
        this.reason = reason;
        this.retryAfter = retryAfter;
    }

    public static Unavailable full(String message, Throwable cause) {
        return new Unavailable(Reason.FULL, message, cause, Duration.ZERO);
    }

    public static Unavailable overloaded(Duration retryAfter) {
        return new Unavailable(
                Reason.OVERLOADED, "This node has more work than it can take. Try again shortly.", null, retryAfter);
    }

    public Reason reason() {
        return reason;
    }

    /** How long to wait before trying again; zero if that is not known. */
    public Duration retryAfter() {
        return retryAfter;
    }

    /** What to tell a client, who must not learn the servers and folders that the message names. */
    public String publicMessage(String ifUnreachable) {
        return switch (reason) {
            case UNREACHABLE -> ifUnreachable;
            case FULL -> "A store is full, and takes no writes until it has room. Try again later.";
            case OVERLOADED -> requireNonNull(getMessage());
        };
    }
}
