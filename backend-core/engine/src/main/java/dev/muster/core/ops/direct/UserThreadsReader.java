package dev.muster.core.ops.direct;

import dev.muster.core.model.UserId;
import dev.muster.core.ops.UserThreads;
import dev.muster.core.ops.UserThreads.ThreadSummary;
import dev.muster.core.threads.Inboxes;
import dev.muster.core.threads.Message;
import dev.muster.core.threads.ThreadLists;
import dev.muster.core.threads.ThreadRepository;
import java.util.concurrent.CompletableFuture;

/** Reads a user's latest threads as their inbox would, and leaves out all that a member wrote. */
final class UserThreadsReader {
    private UserThreadsReader() {}

    static CompletableFuture<UserThreads> read(OpsStores.Durable durable, UserId user) {
        return new Inboxes(
                        new ThreadRepository(durable.threads()),
                        new ThreadLists(durable.threads(), durable.inboxIndex(), ThreadLists.IndexRepair.NONE))
                .of(user, null, Inboxes.USUAL_PAGE)
                .thenApply(inbox -> new UserThreads(
                        inbox.threads().stream().map(UserThreadsReader::summary).toList(), inbox.next() != null));
    }

    private static ThreadSummary summary(Inboxes.InboxItem item) {
        Message last = item.lastMessage();
        return new ThreadSummary(
                item.thread(),
                item.with(),
                item.members(),
                last == null ? 0 : last.seq(),
                item.unread(),
                item.muted(),
                last == null ? null : last.at());
    }
}
