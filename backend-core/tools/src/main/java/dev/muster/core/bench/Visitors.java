package dev.muster.core.bench;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.UserId;
import dev.muster.core.people.Friendship;
import dev.muster.core.text.Json;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Users who come and go. Each visit is a <b>session</b>: it connects, says hello, watches 15 users who are online and whom
 * nobody else watches, gets their presence, and closes.
 */
final class Visitors implements AutoCloseable {
    private static final int FRIENDS = 2 * SocketUsers.WATCHES;

    private record Frames(String hello, String watch) {}

    private final NettyDialer dialer = new NettyDialer();
    private final ServerUnderTest server;
    private final List<Frames> visitors;

    /** There are as many visitors as users who stay online, and they are numbered after those. */
    Visitors(ServerUnderTest server, int online) {
        this.server = server;
        visitors = IntStream.range(0, online)
                .mapToObj(number -> new Frames(
                        BenchNode.hello(server.signer(), SocketUsers.user(online + number)),
                        Json.write(Map.of(
                                "type",
                                "watch",
                                "users",
                                friendsOf(number, online).subList(0, SocketUsers.WATCHES)))))
                .toList();
    }

    static List<Friendship> friendships(int online) {
        return IntStream.range(0, online)
                .boxed()
                .flatMap(number -> friendsOf(number, online).stream()
                        .map(friend -> new Friendship(SocketUsers.user(online + number), friend)))
                .toList();
    }

    /** Fails unless the server shows every watched user as online, if it shows any. */
    CompletableFuture<Void> visit(int turn) {
        Frames frames = visitors.get(turn % visitors.size());
        CompletableFuture<Void> shown = server.answersWithPresence() ? new CompletableFuture<>() : Futures.done();
        AtomicInteger online = new AtomicInteger();
        Consumer<String> pushes = text -> {
            if (online.addAndGet(text.split("\"online\"", -1).length - 1) >= SocketUsers.WATCHES) {
                shown.complete(null);
            }
        };
        return BenchClient.connectOnce(server.dialer(dialer, turn), frames.hello(), pushes)
                .thenCompose(client -> client.request(frames.watch())
                        .thenCompose(accepted -> shown)
                        .whenComplete((done, failure) -> client.close()));
    }

    @Override
    public void close() {
        dialer.close();
    }

    private static List<UserId> friendsOf(int visitor, int online) {
        return IntStream.range(0, FRIENDS)
                .mapToObj(step -> SocketUsers.user((visitor * SocketUsers.WATCHES + step) % online))
                .toList();
    }
}
