package dev.muster.core.model;

/**
 * A permanent failure: a store rejected one operation, and would reject it again. It is never retried. The store has
 * logged and counted it already. Compare {@link Unavailable}, which passes.
 */
public final class StoreError extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StoreError(String message, Throwable cause) {
        super(message, cause, false, false);
    }
}
