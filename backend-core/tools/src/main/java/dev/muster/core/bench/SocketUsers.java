package dev.muster.core.bench;

import static java.util.Objects.requireNonNull;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Friendship;
import dev.muster.core.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Users connected to a server under test over real sockets. Methods that return no future block. */
final class SocketUsers implements AutoCloseable {
    static final int WATCHES = 15;
    private static final int AT_ONCE = 128;
    private static final String PREFIX = "user-";
    private static final String USER_FIELD = "\"user\":\"" + PREFIX;

    private static final Pattern OFFLINE = Pattern.compile(USER_FIELD + "(\\d+)\",\"state\":\"offline\"");

    private final NettyDialer dialer = new NettyDialer();
    private final List<User> users;
    private final List<BenchClient> laptops = new ArrayList<>();
    private final AtomicLong falseOfflines = new AtomicLong();

    /** Connects the users, spread evenly over the server's addresses. */
    SocketUsers(ServerUnderTest server, int size) {
        this(server, 0, size);
    }

    /** For users who only stay online, numbered from {@code first}. */
    SocketUsers(ServerUnderTest server, int first, int size) {
        users = IntStream.range(first, first + size).mapToObj(User::new).toList();
        Futures.join(Futures.inBatches(users, AT_ONCE, user -> {
            return BenchClient.connect(
                            server.dialer(dialer, user.number), server.signer(), user(user.number), this::onPush)
                    .thenAccept(client -> user.client = client);
        }));
    }

    /** Gives each user a second device, which is away. Where there are several servers, it is on another. */
    SocketUsers withLaptops(ServerUnderTest server) {
        for (List<User> some : Futures.batches(users, AT_ONCE)) {
            laptops.addAll(Futures.join(Futures.each(
                    some,
                    user -> BenchClient.connect(
                            server.dialer(dialer, user.number + 1),
                            BenchNode.hello(server.signer(), user(user.number), "laptop", State.AWAY),
                            push -> {}))));
        }
        return this;
    }

    static UserId user(int number) {
        return new UserId(PREFIX + number);
    }

    /** Gives each user {@code friends} friends: half with the next lower numbers, and half with the next higher. */
    static List<Friendship> friendships(int users, int friends) {
        return IntStream.range(0, users * friends / 2)
                .mapToObj(i ->
                        new Friendship(user(i * 2 / friends), user((i * 2 / friends + i % (friends / 2) + 1) % users)))
                .toList();
    }

    /** Returns the {@link #WATCHES} users who follow this number, in a ring of {@code size} users. */
    static List<UserId> after(int number, int size) {
        return IntStream.rangeClosed(1, WATCHES)
                .mapToObj(step -> user((number + step) % size))
                .toList();
    }

    /** Has each user's first device watch the next {@link #WATCHES} users. */
    void watch() {
        Futures.join(Futures.inBatches(users, AT_ONCE, user -> user.client().requestUntilAccepted(watchFrame(user))));
    }

    void watchOnLaptops() {
        Futures.join(Futures.inBatches(
                users, AT_ONCE, user -> laptops.get(user.number).requestUntilAccepted(watchFrame(user))));
    }

    /** Sends one device's heartbeat, and completes on the reply. It has an id, so a server must parse it. */
    CompletableFuture<Void> heartbeat(int turn) {
        int device = turn % (users.size() + laptops.size());
        return (device < users.size() ? users.get(device).client() : laptops.get(device - users.size()))
                .request("{\"id\": " + turn + ", \"type\": \"heartbeat\"}");
    }

    /** Switches one user between online and away, and completes when every watcher has received the change. */
    CompletableFuture<Void> changeState(int turn) {
        User user = users.get(turn % users.size());
        CompletableFuture<Void> delivered = new CompletableFuture<>();
        user.watchersLeft.set(WATCHES);
        user.delivered = delivered;
        return changeStateUnwatched(turn).thenCompose(answered -> delivered);
    }

    /** Completes with the answer. */
    CompletableFuture<Void> changeStateUnwatched(int turn) {
        User user = users.get(turn % users.size());
        user.away = !user.away;
        return user.client().request("{\"type\":\"heartbeat\",\"state\":\"" + (user.away ? "away" : "online") + "\"}");
    }

    /** Returns how often a watcher has been told that a user is offline. No user leaves until {@link #close}. */
    long falseOfflines() {
        return falseOfflines.get();
    }

    long closedSockets() {
        return users.stream().filter(user -> user.client().isClosed()).count();
    }

    @Override
    public void close() {
        users.forEach(user -> user.client().close());
        laptops.forEach(BenchClient::close);
        dialer.close();
    }

    private String watchFrame(User user) {
        return Json.write(Map.of("type", "watch", "users", after(user.number, users.size())));
    }

    /** Matches text instead of parsing JSON, to leave the CPU to the servers. */
    private void onPush(String text) {
        if (text.contains("\"offline\"")) {
            falseOfflines.addAndGet(OFFLINE.matcher(text).results().count());
            return;
        }
        int digits = text.indexOf(USER_FIELD) + USER_FIELD.length();
        User subject = users.get(Integer.parseInt(text, digits, text.indexOf('"', digits), 10));
        if (text.contains("\"away\"") == subject.away && subject.watchersLeft.decrementAndGet() == 0) {
            subject.delivered.complete(null);
        }
    }

    private static final class User {
        final int number;
        final AtomicInteger watchersLeft = new AtomicInteger();
        volatile CompletableFuture<Void> delivered = Futures.done();
        volatile boolean away;

        @Nullable
        BenchClient client;

        User(int number) {
            this.number = number;
        }

        BenchClient client() {
            return requireNonNull(client);
        }
    }
}
