package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.direct.Sources;
import dev.muster.core.threads.Charters;
import dev.muster.core.threads.Inboxes;
import dev.muster.core.threads.Message;
import dev.muster.core.threads.ThreadLists;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A user's latest threads, with nothing that a member wrote: no message and no title.
 *
 * @param more whether they have others
 */
@SchemaName("UserThreads")
public record UserThreads(List<Line> threads, boolean more) {
    /** {@code with} is the other member of a direct thread, and {@code lastAt} is null with no message. */
    @SchemaName("UserThreadsLine")
    public record Line(
            ThreadId thread,
            @Nullable UserId with,
            int members,
            long messages,
            long unread,
            boolean muted,
            @Nullable Instant lastAt) {}

    public static CompletableFuture<UserThreads> read(Sources.Durable durable, UserId user) {
        return new Inboxes(
                        new Charters(durable.threads()),
                        new ThreadLists(durable.threads(), durable.inboxIndex(), ThreadLists.Upkeep.NONE))
                .of(user, null, Inboxes.USUAL_PAGE)
                .thenApply(inbox -> new UserThreads(
                        inbox.threads().stream().map(UserThreads::line).toList(), inbox.next() != null));
    }

    private static Line line(Inboxes.Line line) {
        Message last = line.lastMessage();
        return new Line(
                line.thread(),
                line.with(),
                line.members(),
                last == null ? 0 : last.seq(),
                line.unread(),
                line.muted(),
                last == null ? null : last.at());
    }
}
