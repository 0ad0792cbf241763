package dev.muster.core.rooms;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.model.Ids;
import dev.muster.core.model.Refusal;
import dev.muster.core.text.Json;
import org.jspecify.annotations.Nullable;

/** What a member tells the room about themselves: a JSON object, kept as text, since Muster never looks inside. */
public record MemberState(@JsonValue @JsonRawValue String json) {
    public static final MemberState EMPTY = new MemberState("{}");
    private static final int MAX_BYTES = 1024;

    /** Checks a state that a client sent. */
    public static MemberState of(@Nullable JsonNode sent) {
        if (sent == null || sent.isNull()) {
            return EMPTY;
        } else if (!sent.isObject()) {
            throw Refusal.badInput("state must be an object.");
        }
        String json = Json.write(sent);
        Ids.checkUnicode("state", json);
        if (json.getBytes(UTF_8).length > MAX_BYTES) {
            throw new Refusal(Refusal.Code.LIMIT_EXCEEDED, "The limit is " + MAX_BYTES + " bytes of state.");
        }
        return new MemberState(json);
    }
}
