package dev.muster.core.threads;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Clock;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.text.Digests;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Adds members to a thread, if the caller may and the limits allow. A null caller is the service role. */
record MemberAdmission(
        ThreadRepository repository,
        ContactRules contact,
        JoinLimits limits,
        InboxIndexer indexer,
        Clock clock,
        int mostMembers) {
    /** Creates a thread. If it exists already, a member who was erased and has come back is added again. */
    CompletableFuture<ThreadInfo> create(@Nullable UserId caller, ThreadInfo first) {
        ThreadId thread = first.thread();
        List<UserId> members = List.copyOf(first.members().keySet());
        return repository
                .store()
                .head(thread)
                .thenCompose(head -> head.isPresent()
                        ? repository
                                .at(thread, head.get())
                                .thenCompose(now -> contact.checkNotBlocked(caller, first)
                                        .thenCompose(open -> add(caller, now.info(), members, info -> {})))
                                .thenApply(ThreadRepository.Change::after)
                        : admitted(
                                caller,
                                thread,
                                0,
                                members,
                                () -> indexer.joining(first, first.version(), members)
                                        .thenCompose(
                                                listed -> repository.store().replace(first))
                                        .thenCompose(made -> made
                                                ? completedFuture(first)
                                                : repository.read(thread).thenApply(ThreadRepository.Current::info))));
    }

    /**
     * Adds those of the users who are not yet members. {@code check} is given the thread as it then is, and throws to
     * refuse.
     */
    CompletableFuture<ThreadRepository.Change> add(
            @Nullable UserId caller, ThreadInfo seen, List<UserId> users, Consumer<ThreadInfo> check) {
        List<UserId> newcomers = newcomers(seen, users);
        if (newcomers.isEmpty()) {
            return completedFuture(new ThreadRepository.Change(seen, seen));
        }
        check.accept(seen);
        checkRoom(seen.members().size() + newcomers.size());
        return admitted(
                caller,
                seen.thread(),
                seen.version(),
                newcomers,
                () -> repository.change(seen.thread(), now -> {
                    check.accept(now.info());
                    return withMembers(now, newcomers(now.info(), newcomers));
                }));
    }

    void checkRoom(int members) {
        if (members > mostMembers) {
            throw Refusal.pastLimit("members in a group", mostMembers, "limits.members");
        }
    }

    ThreadInfo.ThreadMember memberAfter(long seq) {
        return new ThreadInfo.ThreadMember(clock.now().truncatedTo(ChronoUnit.MICROS), seq, false);
    }

    /** Invitations are counted last, so that a request that is refused for another reason uses none up. */
    private <T> CompletableFuture<T> admitted(
            @Nullable UserId caller,
            ThreadId thread,
            long version,
            List<UserId> newcomers,
            Supplier<CompletableFuture<T>> write) {
        List<UserId> others =
                newcomers.stream().filter(user -> !user.equals(caller)).toList();
        if (caller == null || others.isEmpty()) {
            return limits.withRoom(thread, newcomers, write);
        }
        return contact.checkInvitation(caller, others)
                .thenCompose(allowed -> limits.withRoom(
                        thread,
                        newcomers,
                        () -> limits.spend(caller, others.size(), Digests.key(thread, version, others))
                                .thenCompose(spent -> write.get())));
    }

    private CompletableFuture<ThreadInfo> withMembers(ThreadRepository.Current now, List<UserId> newcomers) {
        ThreadInfo joined = now.info();
        for (UserId user : newcomers) {
            joined = joined.with(user, memberAfter(now.head().seq()));
            checkRoom(joined.members().size());
        }
        ThreadInfo result = joined;
        return indexer.joining(result, result.version() + 1, newcomers).thenApply(listed -> result);
    }

    private static List<UserId> newcomers(ThreadInfo info, List<UserId> users) {
        return users.stream().filter(user -> !info.members().containsKey(user)).toList();
    }
}
