package dev.muster.core.threads;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A thread's stored messages. A null caller is the service role. It may be used from any thread. */
public record MessageLog(ThreadRepository repository) {
    @SchemaName(value = "MessageList", alias = "InboxesMessages")
    public record Messages(List<Message> messages) {}

    /**
     * Returns up to {@code size} messages, oldest first: those after {@code after}, or else the last ones before
     * {@code before}, or else the latest. Sequence numbers have no gaps, so this reads a known range however long the
     * thread is.
     */
    public CompletableFuture<Messages> messages(
            @Nullable UserId caller, ThreadId thread, @Nullable Long after, @Nullable Long before, int size) {
        return repository.read(thread).thenCompose(now -> {
            now.info().checkMember(caller);
            long end = Math.min(now.head().seq(), before == null ? Long.MAX_VALUE : before - 1);
            long first = after == null ? Math.max(1, end - size + 1) : after + 1;
            return first > end
                    ? completedFuture(new Messages(List.of()))
                    : repository
                            .store()
                            .messages(thread, first, Math.min(end, first + size - 1))
                            .thenApply(Messages::new);
        });
    }

    /** Blanks a message as erasure does. Its sender may do so after leaving too. False if it was blank already. */
    CompletableFuture<Boolean> delete(@Nullable UserId caller, ThreadId thread, long seq) {
        return repository
                .read(thread)
                .thenCompose(now -> admitPastMember(caller, now.info()))
                .thenCompose(admitted -> repository.store().messages(thread, seq, seq))
                .thenCompose(found -> {
                    if (found.isEmpty()) {
                        throw new Refusal(Refusal.Code.NOT_FOUND, "There is no such message.");
                    }
                    UserId sender = found.get(0).from();
                    if (sender == null) {
                        return completedFuture(false);
                    } else if (caller != null && !caller.equals(sender)) {
                        throw new Refusal(
                                Refusal.Code.FORBIDDEN, "Only a message's sender, or the service, deletes it.");
                    }
                    return repository.store().blank(thread, seq).thenApply(blanked -> true);
                });
    }

    private CompletableFuture<ThreadInfo> admitPastMember(@Nullable UserId caller, ThreadInfo info) {
        return caller == null || info.members().containsKey(caller)
                ? completedFuture(info)
                : repository
                        .store()
                        .readPositions(caller, List.of(info.thread()))
                        .thenApply(listed -> listed.isEmpty() ? info.checkMember(caller) : info);
    }
}
