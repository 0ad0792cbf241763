package dev.muster.core.threads;

import static java.util.stream.Collectors.toUnmodifiableList;

import dev.muster.core.bus.TypedBus;
import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryQueue;
import dev.muster.core.loop.SingleFlight;
import dev.muster.core.loop.UserWorkers;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.UserId;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.FailureCounter;
import dev.muster.core.telemetry.Telemetry;
import it.unimi.dsi.fastutil.objects.Object2ObjectLinkedOpenHashMap;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The receiving side of threads on one worker. */
@LoopConfined
public final class Mailboxes {
    private static final int READ_AT_ONCE = 64;

    private final ThreadRepository repository;
    private final ThreadLists lists;
    private final TypedBus bus;
    private final Loop loop;
    private final Telemetry telemetry;
    private final ThreadSettings settings;
    private final FailureCounter failures;
    private final RetryQueue firstReads;
    private final Map<UserId, List<Mailbox>> byUser = new Object2ObjectLinkedOpenHashMap<>();
    private final Map<ThreadId, ThreadRelay> relays = new HashMap<>();

    // Made once, since each connection keeps both.
    private final Function<ThreadId, ThreadRelay> relayOf = this::relay;
    private final Consumer<Mailbox> onClosed = this::forget;

    Mailboxes(
            ThreadRepository repository,
            ThreadLists lists,
            TypedBus bus,
            Loop loop,
            Telemetry telemetry,
            ThreadSettings settings) {
        this.repository = repository;
        this.lists = lists;
        this.bus = bus;
        this.loop = loop;
        this.telemetry = telemetry;
        this.settings = settings;
        failures = telemetry.failures(BackgroundWork.THREAD_UPKEEP);
        firstReads = new RetryQueue(loop, telemetry);
    }

    CompletableFuture<Void> start(NodeId self, UserWorkers connected) {
        CompletableFuture<Void> notices = bus.subscribeWhere(
                ThreadNotice.Routed.inbox(self),
                routed -> routed.users().stream().anyMatch(connected::mayHold),
                routed ->
                        routed.users().forEach(user -> of(user).forEach(mailbox -> mailbox.onRouted(routed.notice()))),
                () -> {});
        CompletableFuture<Void> messages = bus.subscribeWhere(
                Delivery.inbox(self),
                delivery -> delivery.users().stream().anyMatch(connected::mayHold),
                delivery -> delivery.users()
                        .forEach(user -> of(user).forEach(mailbox -> {
                            if (delivery.messages().isEmpty()) {
                                mailbox.invited(delivery.thread());
                            } else if (!mailbox.isTooLate(delivery)) {
                                relay(delivery.thread()).onRouted(mailbox, delivery);
                            }
                        })),
                new SingleFlight<>(loop, () -> reread(any -> true))::request);
        return CompletableFuture.allOf(notices, messages);
    }

    /** {@code since} is when the connection said hello, by the live store's clock. */
    public Mailbox open(UserId user, Instant since, Mailbox.Listener listener) {
        Mailbox mailbox =
                new Mailbox(user, since, listener, repository, lists, relayOf, settings, loop, failures, onClosed);
        byUser.put(user, Stream.concat(of(user).stream(), Stream.of(mailbox)).collect(toUnmodifiableList()));
        firstReads.add(mailbox::reread);
        return mailbox;
    }

    /** Looks for messages that these users have missed. One that cannot be read now waits for the next re-read. */
    public CompletableFuture<Void> reread(Predicate<UserId> users) {
        return Futures.inBatches(
                byUser.values().stream()
                        .flatMap(List::stream)
                        .filter(mailbox -> users.test(mailbox.user()))
                        .toList(),
                READ_AT_ONCE,
                mailbox -> failures.tolerate(loop.call(mailbox::reread)));
    }

    private List<Mailbox> of(UserId user) {
        return byUser.getOrDefault(user, List.of());
    }

    private ThreadRelay relay(ThreadId thread) {
        return relays.computeIfAbsent(
                thread,
                none -> new ThreadRelay(
                        thread, repository, settings, bus, loop, telemetry, unused -> relays.remove(thread, unused)));
    }

    private void forget(Mailbox mailbox) {
        byUser.computeIfPresent(
                mailbox.user(),
                (user, mailboxes) -> mailboxes.size() == 1
                        ? null
                        : mailboxes.stream()
                                .filter(other -> !other.equals(mailbox))
                                .toList());
    }
}
