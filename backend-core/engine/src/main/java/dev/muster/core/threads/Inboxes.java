package dev.muster.core.threads;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Pages of a user's threads. Nothing here writes, and it may be used from any thread. */
public record Inboxes(ThreadRepository repository, ThreadLists lists) {
    public static final int USUAL_PAGE = 100;
    public static final int LONGEST_PAGE = 1_000;

    /** Each item needs its thread's info for a moment, and that may hold thousands of members. */
    private static final int ITEMS_AT_ONCE = 25;

    /** One thread as a member's list shows it. */
    @SchemaName(value = "InboxEntry", alias = "InboxesLine")
    public record InboxItem(
            ThreadId thread,
            @Nullable String title,
            @Nullable UserId with,
            int members,
            long unread,
            boolean muted,
            @Nullable Message lastMessage) {}

    /** {@code next} is the following page's cursor, and null on the last. */
    @SchemaName(value = "Inbox", alias = "InboxesInbox")
    public record Inbox(List<InboxItem> threads, @Nullable String next) {}

    /** Latest first. */
    public CompletableFuture<Inbox> of(UserId user, @Nullable String cursor, int size) {
        return after(user, cursor == null ? InboxKey.START : InboxKey.ofCursor(cursor), size, new ArrayList<>());
    }

    /** It asks for one more than it needs, to learn whether a page follows. */
    private CompletableFuture<Inbox> after(UserId user, InboxKey key, int size, List<InboxItem> items) {
        return lists.after(user, key, size - items.size() + 1)
                .thenCompose(slice -> fill(user, slice.threads(), slice.end(), size, items));
    }

    private CompletableFuture<Inbox> fill(
            UserId user, List<ThreadLists.ListedThread> rest, @Nullable InboxKey end, int size, List<InboxItem> items) {
        if (rest.isEmpty()) {
            return end == null ? completedFuture(new Inbox(items, null)) : after(user, end, size, items);
        }
        int taken = Math.min(rest.size(), Math.min(ITEMS_AT_ONCE, size - items.size()));
        return items(user, rest.subList(0, taken)).thenCompose(more -> {
            more.forEach(item -> item.ifPresent(items::add));
            if (items.size() < size) {
                return fill(user, rest.subList(taken, rest.size()), end, size, items);
            }
            boolean last = taken == rest.size() && end == null;
            return completedFuture(
                    new Inbox(items, last ? null : rest.get(taken - 1).key().cursor()));
        });
    }

    private CompletableFuture<List<Optional<InboxItem>>> items(UserId user, List<ThreadLists.ListedThread> threads) {
        return repository
                .store()
                .readPositions(
                        user,
                        threads.stream().map(ThreadLists.ListedThread::thread).toList())
                .thenCompose(read ->
                        Futures.each(threads, listed -> item(user, listed, read.getOrDefault(listed.thread(), 0L))));
    }

    private CompletableFuture<Optional<InboxItem>> item(UserId user, ThreadLists.ListedThread listed, long readSeq) {
        long seq = listed.head().seq();
        return repository.at(listed.thread(), listed.head()).thenCompose(now -> {
            ThreadInfo info = now.info();
            ThreadInfo.ThreadMember member = info.members().get(user);
            if (member == null) {
                return completedFuture(Optional.empty());
            }
            long unread = Math.max(0, seq - Math.max(readSeq, member.joinedAfter()));
            return repository
                    .store()
                    .messages(listed.thread(), seq, seq)
                    .thenApply(last -> Optional.of(new InboxItem(
                            listed.thread(),
                            info.title(),
                            info.partnerOf(user).orElse(null),
                            info.members().size(),
                            unread,
                            member.muted(),
                            last.isEmpty() ? null : last.get(0))));
        });
    }
}
