package dev.muster.core.gateway;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Ids;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.State;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.model.WireEnum;
import dev.muster.core.text.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A frame from a client. Its fields are read only once its type is known, so that each refusal can name the one at
 * fault.
 */
record ClientFrame(JsonNode fields) {
    @JsonTypeName("hello")
    @SchemaName("HelloFrame")
    record Hello(
            String token,
            DeviceId device,
            @Nullable DeviceState state,
            @Nullable String client) {
        private static final int MAX_CLIENT = 64;

        Hello {
            Json.required(token, "token");
            Json.required(device, "device");
            Ids.checkText("client", client, MAX_CLIENT);
            if (client != null && client.chars().anyMatch(Character::isISOControl)) {
                throw Refusal.badInput("client must not hold control characters.");
            }
            // Interned, since a million connections give a few names.
            client = client == null || client.isBlank() ? null : client.intern();
        }
    }

    @JsonTypeName("heartbeat")
    @SchemaName("HeartbeatFrame")
    record Heartbeat(@Nullable DeviceState state) {}

    @JsonTypeName("watch")
    @SchemaName("WatchFrame")
    record WatchUsers(List<UserId> users) {
        WatchUsers {
            Json.requiredList(users, "users");
        }
    }

    /** The rest of a {@code send} is a {@link MessageRequest}. */
    record Send(ThreadId thread) {
        Send {
            Json.required(thread, "thread");
        }
    }

    @JsonTypeName("open")
    @SchemaName("OpenFrame")
    record Open(List<ThreadId> threads) {
        Open {
            Json.requiredList(threads, "threads");
        }
    }

    @JsonTypeName("join")
    @SchemaName("JoinFrame")
    record Join(RoomName room, @Nullable JsonNode state) {
        Join {
            Json.required(room, "room");
        }
    }

    @JsonTypeName("leave")
    @SchemaName("LeaveFrame")
    record Leave(RoomName room) {
        Leave {
            Json.required(room, "room");
        }
    }

    /** With {@code partial}, a rider whom the token does not allow is ended, rather than the whole list refused. */
    @JsonTypeName("follow")
    @SchemaName("FollowFrame")
    record Follow(List<UserId> riders, @Nullable Boolean partial) {
        Follow {
            Json.requiredList(riders, "riders");
        }
    }

    @JsonTypeName("token")
    @SchemaName("TokenFrame")
    record FreshToken(String token) {
        FreshToken {
            Json.required(token, "token");
        }
    }

    /** The states that a device may claim. */
    enum DeviceState implements WireEnum {
        ONLINE,
        AWAY;

        State state() {
            return this == ONLINE ? State.ONLINE : State.AWAY;
        }
    }

    static ClientFrame parse(String text) {
        JsonNode fields = Json.read(text, JsonNode.class);
        if (!fields.isObject()) {
            throw Refusal.badInput("A frame is one JSON object.");
        }
        return new ClientFrame(fields);
    }

    /** Empty if it has none. */
    String type() {
        return fields.path("type").isTextual() ? fields.get("type").asText() : "";
    }

    @Nullable
    JsonNode id() {
        return fields.hasNonNull("id") ? fields.get("id") : null;
    }

    /** Whether it is a heartbeat that changes nothing. */
    boolean isBareHeartbeat() {
        return type().equals("heartbeat") && !fields.has("state");
    }

    boolean isValid(Class<?> type) {
        try {
            as(type);
            return true;
        } catch (Refusal answeredInItsTurn) {
            return false;
        }
    }

    <T> T as(Class<T> type) {
        return Json.read(fields, type);
    }
}
