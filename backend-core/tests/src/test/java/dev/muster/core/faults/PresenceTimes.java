package dev.muster.core.faults;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * Reads the times in a presence entry, so that a bound is checked against when the transition happened and not when the
 * test noticed it.
 */
final class PresenceTimes {
    private PresenceTimes() {}

    static Instant transition(JsonNode seen) {
        return Instant.EPOCH.plus(seen.get("revision").asLong(), ChronoUnit.MICROS);
    }

    static Instant lastSeen(JsonNode seen) {
        return Instant.parse(seen.get("lastSeen").asText());
    }
}
