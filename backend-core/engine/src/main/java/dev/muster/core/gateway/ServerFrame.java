package dev.muster.core.gateway;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.StoreError;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.VisibleFriend;
import dev.muster.core.presence.VisiblePresence;
import dev.muster.core.riders.follow.RiderUpdate;
import dev.muster.core.rooms.RoomUpdate;
import dev.muster.core.text.Json;
import dev.muster.core.threads.Message;
import dev.muster.core.threads.ThreadNotice;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A frame to a client. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
sealed interface ServerFrame {
    default String json() {
        return Json.write(this);
    }

    @JsonTypeName("welcome")
    @SchemaName("WelcomeFrame")
    record Welcome(@Nullable JsonNode id, UserId user, DeviceId device, String node, long heartbeatMs, long leaseMs)
            implements ServerFrame {}

    @JsonTypeName("ok")
    @SchemaName("OkFrame")
    record Ok(
            @Nullable JsonNode id,
            @Nullable Long nextMs,
            @Nullable Long seq) implements ServerFrame {
        private static final String BARE = Json.write(new Ok(null, null, null));

        /** The answer to nearly every frame. Its id is usually absent or a number, which needs no encoder. */
        static String textFor(@Nullable JsonNode id) {
            if (id == null) {
                return BARE;
            }
            return id.isIntegralNumber()
                    ? "{\"type\":\"ok\",\"id\":" + id.asText() + "}"
                    : Json.write(new Ok(id, null, null));
        }

        @Override
        public String json() {
            return nextMs == null && seq == null ? textFor(id) : Json.write(this);
        }
    }

    @JsonTypeName("error")
    @SchemaName("ErrorFrame")
    record Failure(
            @Nullable JsonNode id,
            String code,
            String message,
            @Nullable Long retryAfterMs) implements ServerFrame {
        private static final Logger LOG = LoggerFactory.getLogger(ServerFrame.class);

        static Failure of(@Nullable JsonNode id, Throwable failure) {
            if (failure instanceof Refusal refusal) {
                return new Failure(id, refusal.code().word(), Futures.message(refusal), null)
                        .withRetryAfter(refusal.retryAfter());
            } else if (failure instanceof Unavailable passing) {
                return new Failure(
                                id,
                                "unavailable",
                                passing.publicMessage("A store cannot be reached. Try again shortly."),
                                null)
                        .withRetryAfter(passing.retryAfter());
            } else if (!(failure instanceof StoreError)) {
                LOG.error("A frame could not be handled", failure);
            }
            return new Failure(id, "internal", "The node failed. Its log says why.", null);
        }

        /** Zero leaves it out. */
        Failure withRetryAfter(Duration wait) {
            return new Failure(id, code, message, wait.isZero() ? null : wait.toMillis());
        }
    }

    @JsonTypeName("presence")
    @SchemaName("PresenceFrame")
    record PresencePush(List<VisiblePresence> users) implements ServerFrame {}

    @JsonTypeName("nearby")
    @SchemaName("NearbyFrame")
    record NearbyPush(List<VisibleFriend> friends, List<UserId> gone) implements ServerFrame {}

    @JsonTypeName("room")
    @SchemaName("RoomFrame")
    record RoomPush(@JsonUnwrapped RoomUpdate update) implements ServerFrame {}

    @JsonTypeName("rider")
    @SchemaName("RiderFrame")
    record RiderPush(@JsonUnwrapped RiderUpdate update) implements ServerFrame {}

    @JsonTypeName("thread")
    @SchemaName("ThreadFrame")
    record ThreadPush(@JsonUnwrapped ThreadNotice notice) implements ServerFrame {}

    @JsonTypeName("message")
    @SchemaName("MessageFrame")
    record MessagePush(ThreadId thread, long seq, @Nullable UserId from, String text, Instant at)
            implements ServerFrame {
        static MessagePush of(Message message) {
            return new MessagePush(message.thread(), message.seq(), message.from(), message.text(), message.at());
        }
    }
}
