package dev.muster.core.gateway;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.nearby.Near;
import dev.muster.core.presence.Seen;
import dev.muster.core.threads.Message;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A frame to a client. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
sealed interface Frame {
    @JsonTypeName("welcome")
    record Welcome(@Nullable JsonNode id, UserId user, DeviceId device, String node, long heartbeatMs, long leaseMs)
            implements Frame {}

    @JsonTypeName("ok")
    record Ok(
            @Nullable JsonNode id,
            @Nullable Long nextMs,
            @Nullable Long seq) implements Frame {}

    @JsonTypeName("error")
    record Problem(@Nullable JsonNode id, String code, String message) implements Frame {
        private static final Logger LOG = LoggerFactory.getLogger(Frame.class);

        static Problem of(@Nullable JsonNode id, Throwable failure) {
            if (failure instanceof Refusal refusal) {
                return new Problem(id, refusal.code().word(), Futures.message(refusal));
            } else if (failure instanceof Unavailable) {
                // The failure's own words name servers, which are no business of a client's.
                return new Problem(id, "unavailable", "A store cannot be reached. Try again shortly.");
            }
            LOG.error("A frame could not be handled", failure);
            return new Problem(id, "internal", "The node failed. Its log says why.");
        }
    }

    @JsonTypeName("presence")
    record Presence(List<Seen> users) implements Frame {}

    @JsonTypeName("nearby")
    record Nearby(List<Near> friends, List<UserId> gone) implements Frame {}

    @JsonTypeName("message")
    record Delivered(ThreadId thread, long seq, @Nullable UserId from, String text, Instant at) implements Frame {
        static Delivered of(Message message) {
            return new Delivered(message.thread(), message.seq(), message.from(), message.text(), message.at());
        }
    }
}
