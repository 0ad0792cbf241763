package dev.muster.core.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.model.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.threads.Appended;
import dev.muster.core.threads.Charter;
import dev.muster.core.threads.Draft;
import dev.muster.core.threads.Head;
import dev.muster.core.threads.Message;
import dev.muster.core.threads.ThreadStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** The {@link HeapStore}'s threads. */
final class HeapThreads implements ThreadStore {
    private final Map<ThreadId, Charter> charters = new HashMap<>();
    private final Map<ThreadId, List<Message>> logs = new HashMap<>();
    private final Map<ThreadId, Map<String, Long>> keys = new HashMap<>();
    private final Map<UserId, Map<ThreadId, Long>> read = new HashMap<>();

    @Override
    public CompletableFuture<Optional<Head>> head(ThreadId thread) {
        List<Message> log = logOf(thread);
        return charter(thread)
                .thenApply(found -> found.map(charter -> new Head(
                        log.size(),
                        log.isEmpty()
                                ? charter.createdAt()
                                : log.get(log.size() - 1).at(),
                        charter.version(),
                        charter.members().size())));
    }

    @Override
    public CompletableFuture<Optional<Charter>> charter(ThreadId thread) {
        return completedFuture(Optional.ofNullable(charters.get(thread)));
    }

    @Override
    public CompletableFuture<Boolean> replace(Charter charter) {
        boolean next = charter(charter.thread()).join().map(Charter::version).orElse(0L) == charter.version() - 1;
        if (next) {
            charters.put(charter.thread(), charter);
        }
        return completedFuture(next);
    }

    @Override
    public CompletableFuture<Optional<Appended>> append(
            ThreadId thread, long version, List<Draft> drafts, Instant now) {
        Map<String, Long> known = keys.computeIfAbsent(thread, none -> new HashMap<>());
        return head(thread)
                .thenApply(found -> found.filter(head -> head.version() == version)
                        .map(head -> {
                            Appended plan = Appended.plan(thread, head, known, drafts, now);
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
        logOf(thread)
                .replaceAll(message -> sender.equals(message.from())
                        ? new Message(thread, message.seq(), null, "", message.at())
                        : message);
        return Futures.done();
    }

    @Override
    public CompletableFuture<Void> markRead(UserId user, ThreadId thread, Charter.Seat seat, long seq) {
        read.computeIfAbsent(user, none -> new TreeMap<>()).merge(thread, seq, Math::max);
        return Futures.done();
    }

    @Override
    public CompletableFuture<Map<ThreadId, Long>> threadsOf(UserId user) {
        return completedFuture(new TreeMap<>(read.getOrDefault(user, Map.of())));
    }

    @Override
    public CompletableFuture<Void> forgetThreadsOf(UserId user) {
        read.remove(user);
        return Futures.done();
    }

    private List<Message> logOf(ThreadId thread) {
        return logs.computeIfAbsent(thread, none -> new ArrayList<>());
    }
}
