package dev.muster.core.nearby;

import dev.muster.core.model.Json;
import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A position as a device reports it.
 *
 * @param timestamp when it was measured, in ISO 8601 with an offset; null for now
 */
public record LocationRequest(
        Double latitude, Double longitude, @Nullable String timestamp) {
    public LocationRequest {
        Json.required(latitude, "latitude");
        Json.required(longitude, "longitude");
    }

    Position position() {
        return new Position(latitude, longitude);
    }

    /** A time ahead of the server's would outrank every honest fix until it came. */
    Instant measuredAt(Instant now) {
        try {
            return timestamp == null
                    ? now
                    : Collections.min(
                            List.of(now, OffsetDateTime.parse(timestamp).toInstant()));
        } catch (DateTimeParseException e) {
            throw Refusal.badInput("timestamp must be ISO 8601 with an offset, such as 2030-01-31T12:00:00Z.");
        }
    }

    /** Gives no coordinates, so that no log line can carry them by accident. */
    @Override
    public String toString() {
        return "LocationRequest[hidden]";
    }
}
