package dev.muster.core.model;

import java.time.Duration;
import java.util.Locale;

/** A request that was understood and turned down. Nothing was changed. The message is for the caller to read. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The reason as a code, for programs. */
    public enum Code {
        BAD_INPUT,
        UNAUTHORIZED,
        FORBIDDEN,
        NOT_FOUND,
        NOT_SHARING,
        OFFLINE,
        CONFLICT,
        /** Draining would leave no node, and has not been confirmed. */
        LAST_NODE,
        ERASED,
        /** A store or an address belongs to another deployment than was expected. */
        OTHER_DEPLOYMENT,
        LIMIT_EXCEEDED,
        TOO_LARGE,
        RATE_LIMITED;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Code code;
    private final Duration retryAfter;

    public Refusal(Code code, String message) {
        this(code, message, Duration.ZERO);
    }

    public Refusal(Code code, String message, Duration retryAfter) {
        super(message, null, false, false);
        this.code = code;
        this.retryAfter = retryAfter;
    }

    public static Refusal badInput(String message) {
        return new Refusal(Code.BAD_INPUT, message);
    }

    /** Refuses something past a limit, naming the setting that holds the limit. */
    public static Refusal pastLimit(String what, long limit, String setting) {
        return new Refusal(Code.LIMIT_EXCEEDED, "The limit is " + limit + " " + what + " (" + setting + ").");
    }

    public Code code() {
        return code;
    }

    /** How long to wait before asking again; zero if that is not known, or would not help. */
    public Duration retryAfter() {
        return retryAfter;
    }
}
