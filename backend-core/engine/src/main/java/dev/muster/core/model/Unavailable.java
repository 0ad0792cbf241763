package dev.muster.core.model;

/** A store or a node could not be reached in time. A write that fails this way may still have been applied. */
public final class Unavailable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unavailable(String message) {
        super(message, null, false, false);
    }

    public Unavailable(String message, Throwable cause) {
        super(message, cause, false, false);
    }
}
