package dev.muster.core.presence;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.Route;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the live store keeps of a session while it lasts, so that it can be shown, and recorded if its node dies.
 *
 * @param keptFor its node's {@code presence.history}, which a sweep from an attachment has no other way to know
 */
public record OpenSession(
        Route route, Duration keptFor, @Nullable String client) {
    /** How many the live store keeps for a device: the latest, and the one whose place it took. */
    public static final int KEPT = 2;

    /** One line. */
    public String text() {
        return Json.write(this);
    }

    /** Reads lines that {@link #text} wrote, and passes over any other. */
    public static List<OpenSession> parseAll(String lines) {
        return lines.lines().flatMap(OpenSession::parse).toList();
    }

    private static Stream<OpenSession> parse(String line) {
        try {
            return Stream.of(Json.read(line, OpenSession.class));
        } catch (Refusal unreadable) {
            return Stream.empty();
        }
    }
}
