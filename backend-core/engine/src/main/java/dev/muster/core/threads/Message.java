package dev.muster.core.threads;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A message with its place in its thread.
 *
 * @param from null, and the text empty, once it has been deleted or its sender erased
 */
@SchemaName("Message")
public record Message(ThreadId thread, long seq, @Nullable UserId from, String text, Instant at) {
    /** Leaves out the text, so that no log line can carry it by accident. */
    @Override
    public String toString() {
        return "Message[" + thread + " " + seq + "]";
    }
}
