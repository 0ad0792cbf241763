package dev.muster.core.riders;

import dev.muster.core.model.Position;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.WireEnum;
import dev.muster.core.text.Json;
import org.jspecify.annotations.Nullable;

/** What an app's backend or a rider's own app sends. */
@SchemaName("PingRequest")
public record PingRequest(
        @Nullable Double latitude,
        @Nullable Double longitude,
        Status status,
        @Nullable String timestamp) {
    public enum Status implements WireEnum {
        ONLINE,
        OFFLINE
    }

    public PingRequest {
        Json.required(status, "status");
    }

    /** Only an offline ping may have none. */
    @Nullable
    Position position() {
        return status == Status.OFFLINE && latitude == null && longitude == null
                ? null
                : new Position(Json.required(latitude, "latitude"), Json.required(longitude, "longitude"));
    }

    @Override
    public String toString() {
        return "PingRequest[hidden]";
    }
}
