package dev.muster.core.threads;

import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.model.ThreadId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Tells the connections of one worker that a large group has new messages, when those are not being pushed to them. It
 * reads the thread first, so nobody who has been removed is told, and does so at most once a second.
 */
@LoopConfined
final class UnreadNotices {
    private static final Duration AT_MOST_EVERY = ofSeconds(1);

    private final ThreadId thread;
    private final ThreadRepository repository;
    private final Loop loop;
    private final FailureCounter failures;
    private final SingleFlight<Void> check;

    /** The last message that each connection knows of. */
    private final Map<Mailbox, Long> known = new LinkedHashMap<>(2);

    UnreadNotices(ThreadId thread, ThreadRepository repository, Loop loop, Telemetry telemetry) {
        this.thread = thread;
        this.repository = repository;
        this.loop = loop;
        failures = telemetry.failures(BackgroundWork.THREAD_UPKEEP);
        check = new SingleFlight<>(loop, this::readAndTell);
    }

    boolean isEmpty() {
        return known.isEmpty();
    }

    /** True if the connection is new here. */
    boolean add(Mailbox mailbox, long knownSeq) {
        return known.putIfAbsent(mailbox, knownSeq) == null;
    }

    boolean has(Mailbox mailbox) {
        return known.containsKey(mailbox);
    }

    void remove(Mailbox mailbox) {
        known.remove(mailbox);
    }

    /** A sender has nothing unread. */
    void onMessage(Message message) {
        known.replaceAll((mailbox, seq) -> mailbox.user().equals(message.from()) ? Math.max(seq, message.seq()) : seq);
        check();
    }

    void check() {
        if (!known.isEmpty()) {
            check.request();
        }
    }

    private CompletableFuture<Void> readAndTell() {
        return loop.on(repository.read(thread))
                .handle((now, failure) -> {
                    if (failure == null) {
                        List.copyOf(known.keySet()).forEach(mailbox -> tell(mailbox, now));
                    } else {
                        failures.accept(failure);
                        if (RetryPolicy.mayPass(failure)) {
                            check();
                        }
                    }
                    return null;
                })
                .thenCompose(told -> loop.after(AT_MOST_EVERY));
    }

    private void tell(Mailbox mailbox, ThreadRepository.Current now) {
        ThreadInfo.ThreadMember member = now.info().members().get(mailbox.user());
        long seq = now.head().seq();
        if (member == null) {
            mailbox.removedFrom(now.info());
        } else if (seq > Math.max(known.getOrDefault(mailbox, seq), member.joinedAfter())
                && !now.head().at().isBefore(mailbox.since())) {
            known.put(mailbox, seq);
            mailbox.push(new ThreadNotice(thread, ThreadNotice.Change.UNREAD, seq));
        }
    }
}
