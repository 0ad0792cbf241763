package dev.muster.core.threads;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.Clock;
import dev.muster.core.model.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a member reads: their threads, and pages of messages. Nothing here writes, and it may be used from any thread. */
public record Inboxes(Charters charters) {
    public static final int USUAL_PAGE = 100;
    public static final int LONGEST_PAGE = 1_000;

    private static final int READ_AT_ONCE = 64;
    private static final Pattern CURSOR = Pattern.compile("(\\d{1,17})-(\\w+)");

    /** One thread as a member's list shows it. */
    public record Line(
            ThreadId thread,
            @Nullable String title,
            @Nullable UserId with,
            int members,
            long unread,
            boolean muted,
            @Nullable Message lastMessage) {}

    /** {@code next} is the following page's cursor, and null on the last. */
    public record Inbox(List<Line> threads, @Nullable String next) {}

    public record Messages(List<Message> messages) {}

    /** A thread that is listed under a user, who may have left it. */
    record Listed(ThreadId thread, Head head, long readSeq) {
        String cursor() {
            return Clock.micros(head.at()) + "-" + thread;
        }

        boolean comesAfter(long micros, String other) {
            return Clock.micros(head.at()) == micros
                    ? thread.value().compareTo(other) > 0
                    : Clock.micros(head.at()) < micros;
        }
    }

    /** Latest first. */
    public CompletableFuture<Inbox> of(UserId user, @Nullable String cursor, int size) {
        Matcher after = CURSOR.matcher(requireNonNullElse(cursor, ""));
        if (cursor != null && !after.matches()) {
            throw Refusal.badInput("cursor must be the next of an earlier page.");
        }
        return listed(user)
                .thenCompose(all -> fill(
                        user,
                        all.stream()
                                .filter(listed -> cursor == null
                                        || listed.comesAfter(Long.parseLong(after.group(1)), after.group(2)))
                                .toList(),
                        size,
                        new ArrayList<>()));
    }

    /**
     * Ascending: the first so many after one number, or with none the last so many before another, or the latest.
     * Numbers have no gaps, so this is a read of a known range however long the thread is.
     */
    public CompletableFuture<Messages> messages(
            @Nullable UserId caller, ThreadId thread, @Nullable Long after, @Nullable Long before, int size) {
        return charters.read(thread).thenCompose(now -> {
            now.charter().admit(caller);
            long end = Math.min(now.head().seq(), before == null ? Long.MAX_VALUE : before - 1);
            long first = after == null ? Math.max(1, end - size + 1) : after + 1;
            return first > end
                    ? completedFuture(new Messages(List.of()))
                    : charters.store()
                            .messages(thread, first, Math.min(end, first + size - 1))
                            .thenApply(Messages::new);
        });
    }

    /** Latest first. */
    CompletableFuture<List<Listed>> listed(UserId user) {
        Queue<Listed> found = new ConcurrentLinkedQueue<>();
        return charters.store()
                .threadsOf(user)
                .thenCompose(threads -> Futures.inBatches(
                        List.copyOf(threads.entrySet()),
                        READ_AT_ONCE,
                        entry -> charters.store()
                                .head(entry.getKey())
                                .thenAccept(head -> head.ifPresent(
                                        exists -> found.add(new Listed(entry.getKey(), exists, entry.getValue()))))))
                .thenApply(read -> found.stream()
                        .sorted(Comparator.comparing(
                                        (Listed listed) -> listed.head().at())
                                .reversed()
                                .thenComparing(Listed::thread))
                        .toList());
    }

    private CompletableFuture<Inbox> fill(UserId user, List<Listed> rest, int size, List<Line> lines) {
        List<Listed> taken = rest.subList(0, Math.min(rest.size(), size - lines.size()));
        return Futures.each(taken, listed -> line(user, listed)).thenCompose(more -> {
            more.forEach(line -> line.ifPresent(lines::add));
            if (taken.size() == rest.size()) {
                return completedFuture(new Inbox(lines, null));
            }
            return lines.size() == size
                    ? completedFuture(
                            new Inbox(lines, taken.get(taken.size() - 1).cursor()))
                    : fill(user, rest.subList(taken.size(), rest.size()), size, lines);
        });
    }

    private CompletableFuture<Optional<Line>> line(UserId user, Listed listed) {
        long seq = listed.head().seq();
        return charters.at(listed.thread(), listed.head()).thenCompose(now -> {
            Charter charter = now.charter();
            Charter.Seat seat = charter.members().get(user);
            if (seat == null) {
                return completedFuture(Optional.empty());
            }
            UserId with = charter.direct()
                    ? charter.members().keySet().stream()
                            .filter(member -> !member.equals(user))
                            .findFirst()
                            .orElse(null)
                    : null;
            long unread = Math.max(0, seq - Math.max(listed.readSeq(), seat.joinedAfter()));
            return charters.store()
                    .messages(listed.thread(), seq, seq)
                    .thenApply(last -> Optional.of(new Line(
                            listed.thread(),
                            charter.title(),
                            with,
                            charter.members().size(),
                            unread,
                            seat.muted(),
                            last.isEmpty() ? null : last.get(0))));
        });
    }
}
