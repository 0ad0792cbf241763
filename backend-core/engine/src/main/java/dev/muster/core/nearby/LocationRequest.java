package dev.muster.core.nearby;

import dev.muster.core.model.Position;
import dev.muster.core.model.SchemaName;
import dev.muster.core.text.Json;
import org.jspecify.annotations.Nullable;

/**
 * A position as a device reports it.
 *
 * @param timestamp when it was measured, in ISO 8601 with an offset; null for now
 */
@SchemaName("LocationRequest")
public record LocationRequest(
        Double latitude, Double longitude, @Nullable String timestamp) {
    public LocationRequest {
        Json.required(latitude, "latitude");
        Json.required(longitude, "longitude");
    }

    Position position() {
        return new Position(latitude, longitude);
    }

    /** Leaves out the coordinates, so that no log line can carry them by accident. */
    @Override
    public String toString() {
        return "LocationRequest[hidden]";
    }
}
