package dev.muster.core.ops;

import static dev.muster.core.auth.Role.OPERATOR;
import static dev.muster.core.auth.Role.SUPPORT;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import dev.muster.core.text.Json;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Changes a deployment in someone's name, and writes each action to the audit log. A read-only attachment is never
 * given one. Over HTTP, each action also takes {@code ?reason=} for the audit log.
 */
public interface Operator extends SweepOperator {
    /** The user's id again, so that no request erases somebody by accident. */
    @SchemaName(value = "ErasureRequest", alias = "Confirmation")
    record Confirmation(UserId confirm) {
        public Confirmation {
            Json.required(confirm, "confirm");
        }
    }

    @SchemaName(value = "AuditNote", alias = "Note")
    record Note(String what) {
        public Note {
            Json.required(what, "what");
        }
    }

    /** Repairs what a sweep would find in one account, and reports on it afresh. */
    @OpsEndpoint(at = "POST /v1/ops/users/{id}/repair", role = SUPPORT, summary = "Repair one user")
    CompletableFuture<UserReport> repair(@Param("id") UserId user);

    /** Closes a device's socket with 4003 and ends its lease. Nothing stops it from connecting again. */
    @OpsEndpoint(
            at = "POST /v1/ops/users/{id}/devices/{device}/disconnect",
            role = SUPPORT,
            summary = "Disconnect a device")
    CompletableFuture<UserReport> disconnect(@Param("id") UserId user, @Param("device") DeviceId device);

    /** Refuses every token that a user has been issued until now, and closes the sockets that hold one. */
    @OpsEndpoint(
            at = "POST /v1/ops/users/{id}/withdraw-tokens",
            role = OPERATOR,
            summary = "Withdraw every token issued to a user until now")
    CompletableFuture<Void> withdrawTokens(@Param("id") UserId user);

    /** A store that fails on the way gives an incomplete receipt. */
    @OpsEndpoint(at = "POST /v1/ops/users/{id}/erase", role = OPERATOR, summary = "Erase a user")
    CompletableFuture<ErasureReceipt> erase(@Param("id") UserId user, Confirmation confirmation);

    default CompletableFuture<ErasureReceipt> erase(UserId user) {
        return erase(user, new Confirmation(user));
    }

    /** Asks the running node of this name to drain. The request is stored, and the node finds it with its next beat. */
    @OpsEndpoint(at = "POST /v1/ops/nodes/{name}/drain", role = OPERATOR, summary = "Ask a node to drain")
    CompletableFuture<Void> drain(
            @Param("name") String node,
            @Param(value = "evenIfLast", about = "Go on even if no other node can take its clients")
                    boolean evenIfLast);

    /** Pins the cell that holds this geohash. The nodes adopt the policy within seconds. */
    @OpsEndpoint(at = "PUT /v1/ops/cells/{cell}/pin", role = OPERATOR, summary = "Pin a cell's policy for a time")
    CompletableFuture<Void> pin(@Param("cell") String geohash, PinRequest pin);

    /** Any pin in force goes on until this one starts. It replaces the cell's other pin that has yet to start. */
    @OpsEndpoint(
            at = "PUT /v1/ops/cells/{cell}/next-pin",
            role = OPERATOR,
            summary = "Pin a cell's policy from a later time")
    CompletableFuture<Void> pinLater(
            @Param("cell") String geohash,
            @Param(value = "from", about = "When it starts, within 7 days") Instant from,
            PinRequest pin);

    /** Also cancels a pin that has yet to start. */
    @OpsEndpoint(
            at = "DELETE /v1/ops/cells/{cell}/pin",
            role = OPERATOR,
            summary = "Give a cell's policy back to the nodes")
    CompletableFuture<Void> unpin(@Param("cell") String geohash);

    /** Keeps a forecast for 7 days, for the deployment as it is now. It replaces the cell's last one. */
    @OpsEndpoint(
            at = "PUT /v1/ops/cells/{cell}/forecast",
            role = OPERATOR,
            summary = "Save a forecast, to compare with what happens")
    CompletableFuture<Void> saveForecast(
            @Param("cell") String geohash,
            Forecast.Crowd crowd,
            @Param(value = "nodes", about = "The nodes that there will be, if not as many as now") @Nullable
                    Long nodes);

    default CompletableFuture<Void> saveForecast(String geohash, Forecast.Crowd crowd) {
        return saveForecast(geohash, crowd, null);
    }

    /** {@code geoJson} is a Polygon or a MultiPolygon, bare or as a Feature. It replaces any zone of that name. */
    @OpsEndpoint(at = "PUT /v1/ops/zones/{zone}", role = OPERATOR, summary = "Create or replace a zone")
    CompletableFuture<Void> saveZone(@Param("zone") ZoneName zone, JsonNode geoJson);

    @OpsEndpoint(at = "DELETE /v1/ops/zones/{zone}", role = OPERATOR, summary = "Delete a zone")
    CompletableFuture<Void> deleteZone(@Param("zone") ZoneName zone);

    /** Changes nothing but the audit log. The console notes an unlock or a drill this way. */
    @OpsEndpoint(at = "POST /v1/ops/audit", role = SUPPORT, summary = "Write a note in the audit log")
    CompletableFuture<Void> note(Note note);

    default CompletableFuture<Void> note(String what) {
        return note(new Note(what));
    }
}
