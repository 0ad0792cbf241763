package dev.muster.core.riders;

import dev.muster.core.model.Position;
import dev.muster.core.model.RiderStatus;
import dev.muster.core.model.SchemaName;
import dev.muster.core.text.Json;
import org.jspecify.annotations.Nullable;

/** What an app's backend or a rider's own app sends. */
@SchemaName("PingRequest")
public record PingRequest(
        @Nullable Double latitude,
        @Nullable Double longitude,
        RiderStatus status,
        @Nullable String timestamp) {

    public PingRequest {
        Json.required(status, "status");
    }

    @Nullable
    Position position() {
        return latitude == null && longitude == null
                ? null
                : new Position(Json.required(latitude, "latitude"), Json.required(longitude, "longitude"));
    }

    @Override
    public String toString() {
        return "PingRequest[hidden]";
    }
}
