package dev.muster.maps;

/** A file, a filter or an address that the map cannot use. The message names the cause, for the user to read. */
public final class BadMapInput extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadMapInput(String message) {
        super(message, null, false, false);
    }
}
