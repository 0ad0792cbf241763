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

/** Users connected to a server under test over real sockets. Methods that return no future block. */
final class SocketUsers implements AutoCloseable {
    static final int WATCHES = 15;
    private static final int AT_ONCE = 128;
    private static final String PREFIX = "user-";
    private static final String USER_FIELD = "\"user\":\"" + PREFIX;

    private final NettyDialer dialer = new NettyDialer();
    private final List<User> users;

    /** Connects the users, spread evenly over the server's addresses. */
    SocketUsers(ServerUnderTest server, int size) {
        users = IntStream.range(0, size).mapToObj(User::new).toList();
        Futures.join(Futures.inBatches(users, AT_ONCE, client -> {
            URI socket = server.sockets().get(client.number % server.sockets().size());
            client.socket = server.framing().apply(dialer.to(socket)).dial(client);
            return client.request(BenchNode.hello(server.signer(), user(client.number)));
        }));
    }

    static UserId user(int number) {
        return new UserId(PREFIX + number);
    }

    /** Has each user watch the next {@link #WATCHES} users. */
    void watch() {
        Futures.join(Futures.inBatches(
                users,
                AT_ONCE,
                client -> client.request(Json.write(Map.of(
                        "type",
                        "watch",
                        "users",
                        IntStream.rangeClosed(1, WATCHES)
                                .mapToObj(step -> user((client.number + step) % users.size()))
                                .toList())))));
    }

    /** Sends one user's heartbeat, and completes on the reply. */
    CompletableFuture<Void> heartbeat(int turn) {
        return users.get(turn % users.size()).request("{\"type\":\"heartbeat\"}");
    }

    /** Switches one user between online and away, and completes when every watcher has received the change. */
    CompletableFuture<Void> changeState(int turn) {
        User client = users.get(turn % users.size());
        CompletableFuture<Void> delivered = new CompletableFuture<>();
        client.away = !client.away;
        client.watchersLeft.set(WATCHES);
        client.delivered = delivered;
        return client.request("{\"type\":\"heartbeat\",\"state\":\"" + (client.away ? "away" : "online") + "\"}")
                .thenCompose(answered -> delivered);
    }

    @Override
    public void close() {
        users.forEach(client -> requireNonNull(client.socket).close());
        dialer.close();
    }

    private final class User implements ClientSocket.Listener {
        final int number;
        final Queue<CompletableFuture<Void>> unanswered = new ConcurrentLinkedQueue<>();
        final AtomicInteger watchersLeft = new AtomicInteger();
        volatile CompletableFuture<Void> delivered = Futures.done();
        volatile boolean away;

        @Nullable
        ClientSocket socket;

        User(int number) {
            this.number = number;
        }

        CompletableFuture<Void> request(String frame) {
            CompletableFuture<Void> answer = new CompletableFuture<>();
            unanswered.add(answer);
            requireNonNull(socket).send(frame);
            return answer;
        }

        /** Matches text instead of parsing JSON, to leave the CPU to the servers. */
        @Override
        public void received(String text) {
            if (text.startsWith("{\"type\":\"presence\"")) {
                int digits = text.indexOf(USER_FIELD) + USER_FIELD.length();
                User subject = users.get(Integer.parseInt(text, digits, text.indexOf('"', digits), 10));
                if (text.contains("\"away\"") == subject.away && subject.watchersLeft.decrementAndGet() == 0) {
                    subject.delivered.complete(null);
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
