package dev.muster.core.bench;

import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.sim.ClientSocket;
import dev.muster.core.text.Json;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Users on real sockets to a contender, who count every answer and push. Its methods block, but for the two operations. */
final class SocketUsers implements AutoCloseable {
    static final int WATCHES = 15;
    private static final int AT_ONCE = 128;
    private static final String PREFIX = "user-";
    private static final String NAMED = "\"user\":\"" + PREFIX;

    private final NettyDialer dialer = new NettyDialer();
    private final List<Member> members;

    /** They take the contender's servers in turn. */
    SocketUsers(ServerUnderTest contender, int size) {
        members = IntStream.range(0, size).mapToObj(Member::new).toList();
        Futures.join(Futures.inBatches(members, AT_ONCE, member -> {
            URI socket =
                    contender.sockets().get(member.number % contender.sockets().size());
            member.socket = contender.framing().apply(dialer.to(socket)).dial(member);
            return member.ask(BenchNode.hello(contender.signer(), user(member.number)));
        }));
    }

    static UserId user(int number) {
        return new UserId(PREFIX + number);
    }

    /** Each watches the next {@link #WATCHES}. */
    void watch() {
        Futures.join(Futures.inBatches(
                members,
                AT_ONCE,
                member -> member.ask(Json.write(Map.of(
                        "type",
                        "watch",
                        "users",
                        IntStream.rangeClosed(1, WATCHES)
                                .mapToObj(step -> user((member.number + step) % members.size()))
                                .toList())))));
    }

    /** Completes with the answer. */
    CompletableFuture<Void> beat(int turn) {
        return members.get(turn % members.size()).ask("{\"type\":\"heartbeat\"}");
    }

    /** Completes when every watcher has been told. */
    CompletableFuture<Void> change(int turn) {
        Member member = members.get(turn % members.size());
        CompletableFuture<Void> told = new CompletableFuture<>();
        member.away = !member.away;
        member.untold.set(WATCHES);
        member.told = told;
        return member.ask("{\"type\":\"heartbeat\",\"state\":\"" + (member.away ? "away" : "online") + "\"}")
                .thenCompose(answered -> told);
    }

    @Override
    public void close() {
        members.forEach(member -> requireNonNull(member.socket).close());
        dialer.close();
    }

    private final class Member implements ClientSocket.Listener {
        final int number;
        final Queue<CompletableFuture<Void>> unanswered = new ConcurrentLinkedQueue<>();
        final AtomicInteger untold = new AtomicInteger();
        volatile CompletableFuture<Void> told = Futures.done();
        volatile boolean away;

        @Nullable
        ClientSocket socket;

        Member(int number) {
            this.number = number;
        }

        CompletableFuture<Void> ask(String frame) {
            CompletableFuture<Void> answer = new CompletableFuture<>();
            unanswered.add(answer);
            requireNonNull(socket).send(frame);
            return answer;
        }

        /** It reads no more of a frame than it must, to leave the machine to the servers. */
        @Override
        public void received(String text) {
            if (text.startsWith("{\"type\":\"presence\"")) {
                int digits = text.indexOf(NAMED) + NAMED.length();
                Member subject = members.get(Integer.parseInt(text, digits, text.indexOf('"', digits), 10));
                if (text.contains("\"away\"") == subject.away && subject.untold.decrementAndGet() == 0) {
                    subject.told.complete(null);
                }
            } else if (text.startsWith("{\"type\":\"error\"")) {
                unanswered.remove().completeExceptionally(new Unavailable(text));
            } else {
                unanswered.remove().complete(null);
            }
        }

        @Override
        public void closed(int code, String reason) {
            unanswered.forEach(answer -> answer.completeExceptionally(new Unavailable(reason)));
        }
    }
}
