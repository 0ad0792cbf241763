package dev.muster.core.gateway;

import dev.muster.core.loop.LoopConfined;
import dev.muster.core.text.Json;
import org.jspecify.annotations.Nullable;

/** Writes pushes as JSON. The same frame often goes to many connections in a row, so the last one's text is reused. */
@LoopConfined
final class PushEncoder {
    private @Nullable ServerFrame last;
    private String text = "";

    String textOf(ServerFrame push) {
        if (!push.equals(last)) {
            last = push;
            text = Json.write(push);
        }
        return text;
    }
}
