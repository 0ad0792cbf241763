package dev.muster.core.threads;

import dev.muster.core.model.Ids;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.text.Json;

/** What a member sends. Sending the same {@code clientId} again gives the same message. */
@SchemaName("MessageRequest")
public record MessageRequest(String clientId, String text) {
    public MessageRequest {
        Ids.check("client", Json.required(clientId, "clientId"));
        if (Json.required(text, "text").isEmpty()) {
            throw Refusal.badInput("text must not be empty.");
        }
        Ids.checkUnicode("text", text);
    }

    @Override
    public String toString() {
        return "MessageRequest[hidden]";
    }
}
