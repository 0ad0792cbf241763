package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user's latest threads, with nothing that a member wrote: no message and no title.
 *
 * @param more whether they have others
 */
@SchemaName("UserThreads")
public record UserThreads(List<ThreadSummary> threads, boolean more) {
    /** {@code with} is the other member of a direct thread, and {@code lastAt} is null with no message. */
    @SchemaName(value = "UserThread", alias = "UserThreadsLine")
    public record ThreadSummary(
            ThreadId thread,
            @Nullable UserId with,
            int members,
            long messages,
            long unread,
            boolean muted,
            @Nullable Instant lastAt) {}
}
