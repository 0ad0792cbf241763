package dev.muster.core.model;

/** The rule that every id from outside obeys. */
final class Ids {
    private static final int MAX_LENGTH = 128;

    private Ids() {}

    static void check(String what, String id) {
        int length = id.codePointCount(0, id.length());
        if (length < 1 || length > MAX_LENGTH) {
            throw Refusal.badInput(
                    "A " + what + " id has 1 to " + MAX_LENGTH + " characters; this one has " + length + ".");
        }
        if (id.codePoints().anyMatch(Character::isISOControl)) {
            throw Refusal.badInput("A " + what + " id must not hold control characters.");
        }
        // Half of a surrogate pair has no UTF-8 form, so two such ids would share one key.
        if (id.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw Refusal.badInput("A " + what + " id must be valid Unicode text.");
        }
    }
}
