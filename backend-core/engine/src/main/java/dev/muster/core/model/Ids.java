package dev.muster.core.model;

import static java.util.Objects.requireNonNullElse;

import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Checks ids, and other text that comes from outside. */
public final class Ids {
    public static final int MAX_LENGTH = 128;

    private Ids() {}

    public static void check(String what, String id) {
        if (isPrintableAscii(id)) {
            return;
        }
        int length = id.codePointCount(0, id.length());
        if (length < 1 || length > MAX_LENGTH) {
            throw Refusal.badInput(
                    "A " + what + " id has 1 to " + MAX_LENGTH + " characters; this one has " + length + ".");
        }
        if (has(id, Character::isISOControl)) {
            throw Refusal.badInput("A " + what + " id must not hold control characters.");
        } else if (has(id, Ids::isHalfAPair)) {
            throw notUnicode("A " + what + " id");
        }
    }

    /** For a name or a title, which may be absent. */
    public static void checkText(String field, @Nullable String text, int mostCharacters) {
        if (text != null && text.codePointCount(0, text.length()) > mostCharacters) {
            throw Refusal.badInput(field + " has at most " + mostCharacters + " characters.");
        }
        checkUnicode(field, requireNonNullElse(text, ""));
    }

    /** Half of a surrogate pair has no UTF-8 form, so it would not come back as it was sent. */
    public static void checkUnicode(String what, String text) {
        if (has(text, Ids::isHalfAPair)) {
            throw notUnicode(what);
        }
    }

    private static Refusal notUnicode(String what) {
        return Refusal.badInput(what + " must be valid Unicode text.");
    }

    private static boolean isHalfAPair(int point) {
        return point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
    }

    private static boolean has(String text, IntPredicate test) {
        return text.codePoints().anyMatch(test);
    }

    /** Nearly every id is, and a sweep checks one for each key that it passes. */
    private static boolean isPrintableAscii(String id) {
        for (int i = 0; i < id.length(); i++) {
            if (id.charAt(i) < ' ' || id.charAt(i) > '~') {
                return false;
            }
        }
        return !id.isEmpty() && id.length() <= MAX_LENGTH;
    }
}
