package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.direct.OpsStores;
import dev.muster.core.threads.Inboxes;
import dev.muster.core.threads.Message;
import dev.muster.core.threads.ThreadLists;
import dev.muster.core.threads.ThreadRepository;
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
public record UserThreads(List<ThreadSummary> threads, boolean more) {
    /** {@code with} is the other member of a direct thread, and {@code lastAt} is null with no message. */
    @SchemaName("UserThreadsLine")
    public record ThreadSummary(
            ThreadId thread,
            @Nullable UserId with,
            int members,
            long messages,
            long unread,
            boolean muted,
            @Nullable Instant lastAt) {}

    public static CompletableFuture<UserThreads> read(OpsStores.Durable durable, UserId user) {
        return new Inboxes(
                        new ThreadRepository(durable.threads()),
                        new ThreadLists(durable.threads(), durable.inboxIndex(), ThreadLists.IndexRepair.NONE))
                .of(user, null, Inboxes.USUAL_PAGE)
                .thenApply(inbox -> new UserThreads(
                        inbox.threads().stream().map(UserThreads::line).toList(), inbox.next() != null));
    }

    private static ThreadSummary line(Inboxes.InboxItem line) {
        Message last = line.lastMessage();
        return new ThreadSummary(
                line.thread(),
                line.with(),
                line.members(),
                last == null ? 0 : last.seq(),
                line.unread(),
                line.muted(),
                last == null ? null : last.at());
    }
}
