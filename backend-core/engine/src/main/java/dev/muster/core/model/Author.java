package dev.muster.core.model;

import java.util.regex.Pattern;

/** Who does something to a deployment, and why. The reason may be empty. */
@SchemaName("Author")
public record Author(String name, String reason) {
    private static final int MAX_REASON = 500;

    public Author {
        if (reason.length() > MAX_REASON) {
            throw Refusal.badInput("A reason has at most " + MAX_REASON + " characters.");
        }
    }

    /** The user account that runs this process. */
    public static Author here(String reason) {
        return new Author(System.getProperty("user.name"), reason.strip());
    }

    /** Removes the user's id from the reason, wherever it appears as a whole word. */
    public Author without(UserId user) {
        return new Author(
                name,
                reason.replaceAll("(?<![\\p{L}\\p{N}])" + Pattern.quote(user.value()) + "(?![\\p{L}\\p{N}])", "…"));
    }
}
