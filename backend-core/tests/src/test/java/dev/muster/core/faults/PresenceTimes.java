package dev.muster.core.faults;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The times in a presence entry. A bound is checked against the transition's own time, not against when the test noticed. */
final class PresenceTimes {
    private PresenceTimes() {}

    static Instant transition(JsonNode seen) {
        return Instant.EPOCH.plus(seen.get("revision").asLong(), ChronoUnit.MICROS);
    }

    static Instant lastSeen(JsonNode seen) {
        return Instant.parse(seen.get("lastSeen").asText());
    }
}
