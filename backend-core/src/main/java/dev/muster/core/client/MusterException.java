package dev.muster.core.client;

import dev.muster.core.model.Futures;
import dev.muster.core.model.Refusal;

/** Something that Muster refused, or could not do. */
public final class MusterException extends RuntimeException {
    private static final long serialVersionUID = 1;
    static final String UNAVAILABLE = "unavailable";

    private final String code;

    /** With one of the protocol's error codes, and words for a person. */
    public MusterException(String code, String message) {
        super(message);
        this.code = code;
    }

    /** One of the protocol's error codes, such as {@code forbidden}. After {@code unavailable} it is safe to try again. */
    public String code() {
        return code;
    }

    static MusterException of(Throwable failure) {
        return Futures.cause(failure) instanceof MusterException own
                ? own
                : new MusterException(
                        Futures.cause(failure) instanceof Refusal refusal
                                ? refusal.code().word()
                                : UNAVAILABLE,
                        Futures.message(failure));
    }
}
