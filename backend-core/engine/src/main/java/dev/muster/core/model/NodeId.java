package dev.muster.core.model;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One run of a node: its name, and an incarnation number that is new at each start. Written {@code name@incarnation}.
 */
public record NodeId(String name, long incarnation) {
    private static final int MAX_LENGTH = 64;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}._-]{1," + MAX_LENGTH + "}");

    public NodeId {
        if (!isPlain(name) && !NAME.matcher(name).matches()) {
            throw Refusal.badInput("A node's name is 1 to 64 letters, digits, dots, dashes or underscores.");
        }
    }

    /** Reads what {@link #toString} wrote; anything else gives nothing. */
    public static Optional<NodeId> parse(String text) {
        int at = text.lastIndexOf('@');
        try {
            return Optional.of(new NodeId(text.substring(0, Math.max(at, 0)), Long.parseLong(text.substring(at + 1))));
        } catch (Refusal | NumberFormatException e) {
            return Optional.empty();
        }
    }

    /** Spares the pattern for the usual names, since every route and every watcher that is read has one. */
    private static boolean isPlain(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c != '-' && c != '.' && !Character.isLetterOrDigit(c)) {
                return false;
            }
        }
        return !name.isEmpty() && name.length() <= MAX_LENGTH;
    }

    @Override
    public String toString() {
        return name + "@" + incarnation;
    }
}
