package dev.muster.core.bench;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.bus.Bus;
import dev.muster.core.bus.Topic;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.Polling;
import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.NodeId;
import dev.muster.core.model.State;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Closer;
import dev.muster.core.people.Friendship;
import dev.muster.core.presence.PresenceStatus;
import dev.muster.core.store.redis.RedisOptions;
import dev.muster.core.store.redis.RedisStore;
import dev.muster.core.telemetry.Count;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Measures two costs that a large fleet has and a pair of nodes hides. There, each watched user has just one watcher on a node.
 * So each change is delivered, and each user read again, for that watcher alone.
 */
public record WatchesBench(int rounds, Duration time, Consumer<String> progress) {
    /** About what the capacity plan's fleet gathers into one publish. */
    static final int CHANGES_IN_A_PUBLISH = 19;

    private static final int SOCKETS = 500;
    private static final int WATCHED = SOCKETS * SocketUsers.WATCHES;
    private static final int PUBLISHES_PER_SECOND = 500;
    private static final Duration REREAD_EVERY = ofSeconds(1);
    private static final int WARM_UP_ROUNDS = 8;

    /** CPU time in microseconds, in the node and in Redis. */
    public record Cost(MedianRange node, MedianRange redis) {}

    /**
     * What each costs.
     *
     * @param delivery a change, from its publish to its frame
     * @param reread a watched user, with a fifteenth of what the connection itself reads again
     */
    public record Result(Cost delivery, Cost reread) {}

    private record Round(double node, double redis) {}

    /** Blocks. */
    public Result run() {
        progress.accept("Delivering changes");
        Cost delivery = measure(Duration.ofHours(1), (watchers, server) -> watchers::deliver);
        progress.accept("Reading again");
        return new Result(delivery, measure(REREAD_EVERY, (watchers, server) -> length -> reread(server, length)));
    }

    /** {@code work} goes on for a time, and returns how many operations it made. */
    private Cost measure(Duration rereadEvery, BiFunction<Watchers, ServerUnderTest, ToLongFunction<Duration>> work) {
        try (Closer parts = new Closer()) {
            ServerUnderTest server = ServerUnderTest.muster(
                    parts.add(LocalRedis.single()),
                    1,
                    IntStream.range(0, WATCHED)
                            .mapToObj(number ->
                                    new Friendship(watcher(number / SocketUsers.WATCHES), SocketUsers.user(number)))
                            .toList(),
                    Map.of(
                            "presence.reread",
                            rereadEvery.toSeconds() + "s",
                            "presence.lease",
                            "2h",
                            "presence.heartbeat",
                            "1h"),
                    parts);
            ToLongFunction<Duration> run = work.apply(new Watchers(server, parts), server);
            for (int warmUp = 0; warmUp < WARM_UP_ROUNDS; warmUp++) {
                round(server, run);
            }
            List<Round> all =
                    Stream.generate(() -> round(server, run)).limit(rounds).toList();
            return new Cost(MedianRange.of(all, Round::node), MedianRange.of(all, Round::redis));
        }
    }

    private Round round(ServerUnderTest server, ToLongFunction<Duration> run) {
        Duration before = server.cpu();
        Duration redisBefore = server.redisCpu();
        double operations = Math.max(1, run.applyAsLong(time));
        Duration redis = server.redisCpu().minus(redisBefore);
        return new Round(
                server.cpu().minus(before).minus(redis).toNanos() / 1e3 / operations,
                redis.toNanos() / 1e3 / operations);
    }

    /** It ends just as a pass begins, so that it spans whole passes. */
    private static long reread(ServerUnderTest server, Duration length) {
        long before = server.total(Count.REREADS);
        long passes = Math.max(1, length.dividedBy(REREAD_EVERY));
        Polling.until(length.multipliedBy(10), () -> server.total(Count.REREADS) - before >= passes);
        return passes * WATCHED;
    }

    private static UserId watcher(int number) {
        return new UserId("watcher-" + number);
    }

    /** Sockets that each watch 15 users of their own. Those are online in the store alone, and this plays their nodes. */
    private static final class Watchers {
        private final AtomicLong frames = new AtomicLong();
        private final Bus bus;
        private final String inbox;
        private long changes;

        Watchers(ServerUnderTest server, Closer parts) {
            RedisStore live = parts.add(RedisStore.connect(
                    RedisOptions.at(requireNonNull(server.redis()).uri())));
            bus = parts.add(live.openBus());
            NodeId node = Futures.join(live.registry().memberList()).living().get(0);
            inbox = Topic.inbox(node, "presence", Object.class).channel();
            StoredAccounts.putOnline(live.leases(), node, WATCHED);
            NettyDialer dialer = parts.add(new NettyDialer());
            Futures.join(Futures.inBatches(
                    IntStream.range(0, SOCKETS).boxed().toList(),
                    32,
                    number -> BenchClient.connect(
                                    server.dialer(dialer, 0),
                                    server.signer(),
                                    watcher(number),
                                    push -> frames.incrementAndGet())
                            .thenCompose(client -> client.requestUntilAccepted(Json.write(Map.of(
                                    "type",
                                    "watch",
                                    "users",
                                    IntStream.range(0, SocketUsers.WATCHES)
                                            .mapToObj(i -> SocketUsers.user(number * SocketUsers.WATCHES + i))
                                            .toList()))))));
        }

        long deliver(Duration length) {
            long before = frames.get();
            FixedRateLoad.run(PUBLISHES_PER_SECOND, length, any -> {
                List<Map<String, Object>> batch = Stream.generate(this::nextChange)
                        .limit(CHANGES_IN_A_PUBLISH)
                        .toList();
                Map<String, Object> message = new HashMap<>(batch.get(0));
                message.put("more", batch.subList(1, batch.size()));
                return bus.publish(inbox, Json.write(message));
            });
            return frames.get() - before;
        }

        /** Consecutive changes go to different sockets, as they would by chance. */
        private Map<String, Object> nextChange() {
            long number = changes++;
            int user = (int) (number % SOCKETS * SocketUsers.WATCHES + number / SOCKETS % SocketUsers.WATCHES);
            State state = number / WATCHED % 2 == 0 ? State.AWAY : State.ONLINE;
            return Map.of(
                    "user",
                    SocketUsers.user(user),
                    "status",
                    new PresenceStatus(state, Clock.micros(Instant.now()), null),
                    "waitedMs",
                    0);
        }
    }
}
