package dev.muster.core.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.threads.AppendResult;
import dev.muster.core.threads.Draft;
import dev.muster.core.threads.Message;
import dev.muster.core.threads.ThreadHead;
import dev.muster.core.threads.ThreadInfo;
import dev.muster.core.threads.ThreadStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The {@link HeapStore}'s threads. */
final class HeapThreads implements ThreadStore {
    private final Map<ThreadId, ThreadInfo> infos = new HashMap<>();
    private final Map<ThreadId, List<Message>> logs = new HashMap<>();
    private final Map<ThreadId, Map<String, Long>> keys = new HashMap<>();
    private final Map<UserId, Map<ThreadId, Long>> read = new HashMap<>();

    @Override
    public CompletableFuture<Optional<ThreadHead>> head(ThreadId thread) {
        List<Message> log = logOf(thread);
        return info(thread)
                .thenApply(found -> found.map(info -> new ThreadHead(
                        log.size(),
                        log.isEmpty()
                                ? info.createdAt()
                                : log.get(log.size() - 1).at(),
                        info.version(),
                        info.members().size())));
    }

    @Override
    public CompletableFuture<Optional<ThreadInfo>> info(ThreadId thread) {
        return completedFuture(Optional.ofNullable(infos.get(thread)));
    }

    @Override
    public CompletableFuture<Boolean> replace(ThreadInfo info) {
        boolean next = info(info.thread()).join().map(ThreadInfo::version).orElse(0L) == info.version() - 1;
        if (next) {
            infos.put(info.thread(), info);
            info.members().keySet().forEach(member -> listOf(member).replace(info.thread(), LEFT, 0L));
        }
        return completedFuture(next);
    }

    @Override
    public CompletableFuture<Optional<ThreadInfo>> admit(ThreadInfo info, Set<UserId> newcomers) {
        return head(info.thread())
                .thenApply(found -> found.map(head -> info.joinedAfter(head.seq(), newcomers))
                        .filter(joined -> replace(joined).join()));
    }

    @Override
    public CompletableFuture<Optional<AppendResult>> append(
            ThreadId thread, long version, List<Draft> drafts, Instant now) {
        Map<String, Long> known = keys.computeIfAbsent(thread, none -> new HashMap<>());
        return head(thread)
                .thenApply(found -> found.filter(head -> head.version() == version)
                        .map(head -> {
                            AppendResult plan = AppendResult.plan(thread, head, known, drafts, now);
                            plan.fresh().forEach(message -> known.put(plan.keyOf(message, drafts), message.seq()));
                            logOf(thread).addAll(plan.fresh());
                            return plan;
                        }));
    }

    @Override
    public CompletableFuture<List<Message>> messages(ThreadId thread, long first, long last) {
        return completedFuture(logOf(thread).stream()
                .filter(message -> message.seq() >= first && message.seq() <= last)
                .toList());
    }

    @Override
    public CompletableFuture<Void> blank(ThreadId thread, UserId sender) {
        return blank(thread, message -> sender.equals(message.from()));
    }

    @Override
    public CompletableFuture<Void> blank(ThreadId thread, long seq) {
        return blank(thread, message -> message.seq() == seq);
    }

    @Override
    public CompletableFuture<Void> markRead(UserId user, ThreadId thread, ThreadInfo.ThreadMember member, long seq) {
        listOf(user).merge(thread, seq, Math::max);
        return Futures.done();
    }

    @Override
    public CompletableFuture<Void> markLeft(UserId user, ThreadId thread, Instant joinedBy, long messages) {
        if (!infos.get(thread).members().containsKey(user)) {
            listOf(user).replace(thread, LEFT);
        }
        return Futures.done();
    }

    @Override
    public CompletableFuture<Map<ThreadId, Long>> threadsOf(UserId user, int most) {
        return readPositions(user, listOf(user).keySet().stream().limit(most).toList());
    }

    @Override
    public CompletableFuture<List<ThreadId>> currentThreadsOf(UserId user, int most) {
        return completedFuture(listOf(user).keySet().stream()
                .filter(thread -> listOf(user).get(thread) != LEFT)
                .limit(most)
                .toList());
    }

    @Override
    public CompletableFuture<Map<ThreadId, Long>> readPositions(UserId user, List<ThreadId> threads) {
        return completedFuture(threads.stream()
                .filter(listOf(user)::containsKey)
                .collect(Collectors.toMap(thread -> thread, listOf(user)::get)));
    }

    @Override
    public CompletableFuture<Void> forgetThreadsOf(UserId user) {
        read.remove(user);
        return Futures.done();
    }

    private CompletableFuture<Void> blank(ThreadId thread, Predicate<Message> which) {
        logOf(thread)
                .replaceAll(message ->
                        which.test(message) ? new Message(thread, message.seq(), null, "", message.at()) : message);
        return Futures.done();
    }

    private Map<ThreadId, Long> listOf(UserId user) {
        return read.computeIfAbsent(user, none -> new TreeMap<>());
    }

    private List<Message> logOf(ThreadId thread) {
        return logs.computeIfAbsent(thread, none -> new ArrayList<>());
    }
}
