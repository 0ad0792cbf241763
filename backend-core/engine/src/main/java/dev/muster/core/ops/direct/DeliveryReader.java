package dev.muster.core.ops.direct;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.DeliveryReport;
import dev.muster.core.ops.UserMoment;
import dev.muster.core.people.BlockStore;
import dev.muster.core.threads.Message;
import dev.muster.core.threads.NotificationStore;
import dev.muster.core.threads.ThreadInfo;
import dev.muster.core.threads.ThreadStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gathers what the stores hold about one message and one member. The message's text goes no further than here. */
record DeliveryReader(OpsStores opsStores, FleetSettings fleet) {
    CompletableFuture<DeliveryReport> read(UserId user, ThreadId thread, @Nullable Long wanted) {
        ThreadStore threads = opsStores.requireDurable().threads();
        return threads.head(thread).thenCompose(found -> {
            long last = found.orElseThrow(() -> notFound("There is no such thread."))
                    .seq();
            long seq = requireNonNullElse(wanted, last);
            if (last == 0) {
                throw notFound("This thread has no message. A send that was refused, as by a block, leaves none.");
            } else if (seq < 1 || seq > last) {
                throw notFound("This thread's messages are numbered 1 to " + last
                        + ". A send that was refused, as by a block, gets no number.");
            }
            return threads.info(thread)
                    .thenCompose(info -> threads.messages(thread, seq, seq)
                            .thenCompose(messages -> info.isEmpty() || messages.isEmpty()
                                    ? failedFuture(new Unavailable("A change to this thread is still landing."))
                                    : about(user, info.get(), messages.get(0), last)));
        });
    }

    private CompletableFuture<DeliveryReport> about(UserId user, ThreadInfo info, Message message, long last) {
        OpsStores.Durable durable = opsStores.requireDurable();
        ThreadId thread = info.thread();
        UserId from = message.from();
        CompletableFuture<Map<ThreadId, Long>> positions = durable.threads().readPositions(user, List.of(thread));
        CompletableFuture<UserMoment> moment = new SessionReader(opsStores, fleet).moment(user, message.at());
        CompletableFuture<BlockStore.Lists> blocks = durable.blocks().blocksOf(user);
        CompletableFuture<Optional<NotificationStore.Attempt>> attempt =
                durable.notifications().get(user, thread, message.seq(), fleet.now());
        return CompletableFuture.allOf(positions, moment, blocks, attempt)
                .thenApply(all -> new DeliveryFacts(
                                user,
                                thread,
                                message.seq(),
                                message.at(),
                                from,
                                info.direct(),
                                info.members().size(),
                                info.members().get(user),
                                positions.join().get(thread),
                                moment.join(),
                                from == null ? null : blocks.join().blocked().contains(from),
                                attempt.join().orElse(null),
                                fleet)
                        .report(last));
    }

    private static Refusal notFound(String text) {
        return new Refusal(Refusal.Code.NOT_FOUND, text);
    }
}
